"""The bodies of claims and results."""

from enum import StrEnum
from typing import Annotated, Any
from uuid import UUID

from pydantic import Field

from planner.scene.actors import Actor
from planner.wire.shapes import Integer, Text, Wire
from sessions_app.levels.wire import Names, WholeActors

ClaimId = Annotated[Text, Field(max_length=100)]


class ClaimRequest(Wire):
    claim_id: ClaimId
    """New for each claim, and repeated until it is answered."""
    wait_seconds: Annotated[float, Field(ge=0, le=25, strict=True, allow_inf_nan=False)] = 0


class BatchAction(Wire):
    index: int
    command: str
    params: dict[str, Any]


class Batch(Wire):
    claim_id: str
    session_id: UUID
    project: str
    map_name: str
    title: str
    expires_in_seconds: float
    actions: tuple[BatchAction, ...]
    expected: tuple[Actor, ...]
    """Its targets, as they were previewed."""


class ClaimAnswer(Wire):
    batch: Batch | None


class Outcome(StrEnum):
    APPLIED = "applied"
    FAILED = "failed"
    REFUSED = "refused"
    STALE = "stale"
    UNKNOWN = "unknown"


class BatchResult(Wire):
    claim_id: ClaimId
    session_id: UUID
    outcome: Outcome
    message: str | None = None
    failed_index: Integer | None = None
    actors: WholeActors | None = None
    """Read back from the engine. Without them, the preview is taken to have come true."""
    removed: Names = ()
