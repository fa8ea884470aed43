"""What a search reports."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction


class Outcome(StrEnum):
    OPTIMAL = "optimal"
    FEASIBLE = "feasible"  # a plan, with no proof that it is the cheapest
    IMPOSSIBLE = "impossible"
    OUT_OF_BUDGET = "out_of_budget"


@dataclass(frozen=True)
class Found:
    outcome: Outcome
    plan: tuple[str, ...] = ()
    cost: float | None = None  # None when there is no plan
    missing: tuple[str, ...] = ()  # needed, and provided by nothing

    @property
    def has_plan(self) -> bool:
        return self.cost is not None

    @property
    def explanation(self) -> str:
        if self.missing:
            return f"Nothing provides {', '.join(self.missing)}."
        return _EXPLANATIONS[self.outcome]


_EXPLANATIONS = {
    Outcome.OPTIMAL: "No plan is cheaper.",
    Outcome.FEASIBLE: "The budget ran out before this plan was proven the cheapest.",
    Outcome.IMPOSSIBLE: "No order of these tools reaches the goal.",
    Outcome.OUT_OF_BUDGET: "The budget ran out before a plan was found.",
}


def exact(cost: float) -> Fraction:
    """The number as it was written, so that 0.1 + 0.2 is 0.3."""
    return Fraction(str(cost))


def total(costs: Iterable[float]) -> float:
    """An exact sum, which is an int when it is whole."""
    amount = sum(map(exact, costs), Fraction())
    return amount.numerator if amount.denominator == 1 else float(amount)
