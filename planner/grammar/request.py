"""A request as it was read, before it meets the scene."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from planner.grammar.edits import Wish
from planner.grammar.limits import Limit
from planner.grammar.mentions import Mention
from planner.grammar.terms import Term
from planner.scene.scene import Turn

TAKEN_BACK = "You took that back, so I changed nothing."
UNDO_FIRST = 'Should I take the last edit back first? If so, say "instead".'


@dataclass(frozen=True)
class Said:
    terms: Sequence[Term]
    wishes: Sequence[Wish]
    topic: Mention | None = None

    def about(self, target: Mention | None) -> "Said":
        return replace(self, wishes=[replace(w, target=target) for w in self.wishes], topic=None)


@dataclass
class Request:
    said: list[Said] = field(default_factory=list)
    limits: list[Limit] = field(default_factory=list)
    remarked: list[Mention] = field(default_factory=list)  # the actors that remarks name
    has_remark: bool = False
    has_background: bool = False  # a remark was known only by its form
    qualified: bool = False  # a remark follows an edit
    unexplained: bool = False  # a remark has unknown words, and no known complaint
    excesses: set[str] = field(default_factory=set)  # "+scale", if "too big" follows an edit
    undoes: Turn | None = None
    reasons: list[str] = field(default_factory=list)  # remarks whose words we do not all know
