"""The bodies of claims and results."""

from base64 import b64decode
from typing import Annotated, Any
from uuid import UUID

from pydantic import AfterValidator, Field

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
    revision: UUID | None = None
    """The last that the editor was told. If the server does not know it, the answer is 409."""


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


class Asked(Wire):
    question_id: UUID
    kind: str
    params: dict[str, Any]
    expires_in_seconds: float


class ClaimAnswer(Wire):
    batch: Batch | None = None
    questions: tuple[Asked, ...] | None = None
    """Only of the kinds that the editor registered, and never with a batch."""


def _is_a_png(encoded: str) -> str:
    if not b64decode(encoded, validate=True).startswith(b"\x89PNG\r\n\x1a\n"):
        raise ValueError("must be a PNG file in base64")
    return encoded


class QuestionAnswer(Wire):
    question_id: UUID
    error: Annotated[Text, Field(max_length=4000)] | None = None
    """Why the editor could not do it."""
    image: Annotated[str, AfterValidator(_is_a_png)] | None = None


class Heard(Wire):
    awaited: bool
    """False if the question has been answered already, or has timed out."""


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
