"""The bodies of the review and record routes."""

from datetime import datetime
from typing import Any, Self
from uuid import UUID

from orchestration.conflicts.models import AgentRecord, ConflictReview
from orchestration.conflicts.proposals import DesignProposal
from orchestration.conflicts.wire import Id
from planner.wire.shapes import Strict, Wire


class Option(Wire):
    """A proposal, as a review offers it."""

    proposal_id: str
    agent_id: str
    proposed_design: dict[str, Any]
    confidence: float
    priority: int
    contender: bool
    """False if it was clearly behind. Passing it over then leaves its agent's record alone."""
    steps: tuple[str, ...] = ()
    """What its actions would have done to the level when the review began."""
    problem: str = ""
    """Why its actions could not have run then."""

    @classmethod
    def all_of(cls, review: ConflictReview) -> tuple[Self, ...]:
        return tuple(map(cls.model_validate, review.options))

    def proposal_for(self, element_id: str) -> DesignProposal:
        return DesignProposal(
            self.proposal_id,
            self.agent_id,
            element_id,
            self.proposed_design,
            self.confidence,
            self.priority,
        )


class ReviewInfo(Wire):
    id: UUID
    task_id: str | None
    target_element_id: str
    strategy: str
    explanation: str
    status: ConflictReview.Status
    proposals: tuple[Option, ...]
    chosen_id: str | None
    session_id: UUID | None
    decided_by: str | None
    created_at: datetime
    decided_at: datetime | None

    @classmethod
    def of(cls, review: ConflictReview) -> Self:
        return cls(
            id=review.id,
            task_id=review.task_id or None,
            target_element_id=review.target_element_id,
            strategy=review.strategy,
            explanation=review.explanation,
            status=review.status,
            proposals=Option.all_of(review),
            chosen_id=review.chosen_id or None,
            session_id=review.session_id,
            decided_by=review.decided_by.get_username() if review.decided_by else None,
            created_at=review.created_at,
            decided_at=review.decided_at,
        )


class ReviewAnswer(Wire):
    review: ReviewInfo


class ReviewList(Wire):
    count: int
    reviews: tuple[ReviewInfo, ...]
    has_more: bool


class ReviewChoice(Wire):
    proposal_id: Id


class RecordInfo(Wire):
    agent_id: str
    chosen: int
    passed_over: int
    weight: float

    @classmethod
    def of(cls, record: AgentRecord) -> Self:
        return cls(
            agent_id=record.agent_id,
            chosen=record.chosen,
            passed_over=record.passed_over,
            weight=float(record.weight),
        )


class RecordList(Wire):
    count: int
    records: tuple[RecordInfo, ...]
    has_more: bool


class RecordReset(Strict):
    agent_id: Id | None = None
    """If absent, every record is reset."""


class RecordsForgotten(Wire):
    count: int
