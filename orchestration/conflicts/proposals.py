"""What agents propose, and what comes of weighing their proposals."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import Any

from orchestration.agents.errors import InvalidParameters

REVIEW_NEEDED = "creative_conflict_review_needed"


class Strategy(StrEnum):
    PRIORITY = "priority"
    VOTE = "vote"
    MERGE = "merge"
    NEGOTIATE = "negotiate"
    HUMAN = "human"


@dataclass
class DesignProposal:
    proposal_id: str
    agent_id: str
    target_element_id: str
    proposed_design: dict[str, Any]
    confidence: float = 1.0
    priority: int = 0

    def __post_init__(self) -> None:
        if not isinstance(self.confidence, int | float) or not 0 <= self.confidence <= 1:
            raise InvalidParameters(f"The confidence of {self.proposal_id} must be from 0 to 1.")
        if not isinstance(self.priority, int):
            raise InvalidParameters(f"The priority of {self.proposal_id} must be a whole number.")

    def to_dict(self) -> dict[str, Any]:
        return {part.name: getattr(self, part.name) for part in fields(DesignProposal)}


@dataclass(frozen=True)
class Review:
    """What a person is asked to decide."""

    method: str
    """The event's `resolution_method`."""
    contenders: Sequence[DesignProposal]
    """The leader first. A choice moves the records of their agents."""
    others: Sequence[DesignProposal] = ()
    """Clearly behind, though a person may still choose one."""
    announced: int | None = None
    """How many contenders the event holds, if not all."""

    def event(self) -> dict[str, Any]:
        return {
            "target_element_id": self.contenders[0].target_element_id,
            "proposals": [proposal.to_dict() for proposal in self.contenders[: self.announced]],
            "resolution_method": self.method,
        }


@dataclass(frozen=True)
class Resolution:
    winner: DesignProposal | None
    """While there is a review, this is only the leader."""
    explanation: str
    tied: tuple[str, ...] = ()
    review: Review | None = None
    details: Mapping[str, Any] = field(default_factory=dict)
    """What the strategy adds to the result."""

    @property
    def needs_review(self) -> bool:
        return self.review is not None

    def to_dict(self) -> dict[str, Any]:
        failed = {"status": "failed", "message": self.explanation}
        return {
            **({"status": "success"} if self.winner else failed),
            "winning_proposal": self.winner.to_dict() if self.winner else None,
            "needs_review": self.needs_review,
            "tied": list(self.tied),
            "explanation": self.explanation,
            **self.details,
        }


def repeated(names: Sequence[str]) -> str | None:
    return next((name for name, count in Counter(names).items() if count > 1), None)


def check(proposals: Sequence[DesignProposal], target_element_id: str) -> None:
    """Refuse proposals that cannot be told apart, or that are for another element."""
    if (twice := repeated([proposal.proposal_id for proposal in proposals])) is not None:
        raise InvalidParameters(f"Duplicate proposal_id {twice}: each proposal needs its own.")
    for proposal in proposals:
        if proposal.target_element_id != target_element_id:
            raise InvalidParameters(
                f"The target_element_id of {proposal.proposal_id} is {proposal.target_element_id},"
                f" which does not match {target_element_id}."
            )
