"""The bodies of claims and results."""

from typing import Annotated, Any
from uuid import UUID

from pydantic import Field

from planner.scene.actors import Actor
from planner.scene.compare import Tolerances
from planner.wire.shapes import Integer, Text, Wire
from sessions_app.gate.results import Outcome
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
    """The actors that it edits or measures from, as they were previewed."""
    created: tuple[str, ...]
    """The actors that the session's earlier batches made. "new:1" names the first."""
    tolerances: Tolerances


class ClaimAnswer(Wire):
    batch: Batch | None


class BatchResult(Wire):
    claim_id: ClaimId
    session_id: UUID
    outcome: Outcome
    message: str | None = None
    failed_index: Integer | None = None
    actors: WholeActors | None = None
    """Read back from the engine. Without them, the preview is taken to have come true."""
    removed: Names = ()
    created: Names | None = None
    """The batch's new actors, in order. Without this they are matched by class and place."""
