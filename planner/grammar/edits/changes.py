"""How a quantity changes: to a value, by an amount, or by a factor. Scale and light share this."""

from typing import NamedTuple

from planner.grammar.clause import Clause, Mismatch
from planner.grammar.edits.base import sign_of
from planner.grammar.readings import ask
from planner.grammar.terms import Term

_MORE = frozenset({"grow", "increase", "raise", "brighten", "thicken", "add"})
_LESS = frozenset({"shrink", "decrease", "lower", "drop", "dim", "thin", "divide"})


class Wording(NamedTuple):
    """The words around an amount that say what to do with it."""

    way: float  # +1 for more, -1 for less, 0 if it is not said
    to: bool
    by: bool
    compared: bool  # "as big", "of its size": a share of the present value


def take_wording(clause: Clause, verb: str, degree: Term | None) -> Wording:
    to = clause.has("link:to|link:at|link:eq axis? link:eq|link:about|link:around? num|vec")
    by = clause.has("link:by a? keyword:factor? link:about|link:around? num|vec")
    by |= bool(clause.every("keyword:factor"))
    as_degree = clause.has("link:as") and degree is not None
    of_current = (
        clause.every("keyword:current") and not by and not clause.has("link:than|link:from")
    )
    compared = as_degree or bool(of_current and not degree)
    ways = {sign_of(term.value) for term in clause.every("dir:+z|dir:-z")}
    if clause.take("mood:less"):
        ways.add(-sign_of(degree.value) if degree else -1)
    elif degree and not as_degree:
        ways.add(sign_of(degree.value))
    elif clause.has("num mood:more") and not ways and verb not in _LESS:
        ways.add(1)
    ways |= {1} if verb in _MORE else {-1} if verb in _LESS else set()
    if len(ways) > 1:
        raise Mismatch
    if as_degree and degree and sign_of(degree.value) < 0:
        ways = {-1}
    return Wording(ways.pop() if ways else 0, to and not by, by, compared)


def factor(amount: Term, wording: Wording) -> float:
    """What a percentage, a fraction or a multiple multiplies by."""
    share = amount.number / 100 if amount.value == "%" else amount.number
    if amount.value in ("%", "part"):
        if amount.signed and not wording.to and (not wording.way or wording.way * share > 0):
            share = 1 + share
        elif wording.way and not wording.to and not wording.compared:
            if amount.value == "part" and not wording.by and wording.way < 0 and share != 0.5:
                raise ask(f'Do you mean "by {amount.text}" or "to {amount.text}"?')
            share = 1 + wording.way * share if share > 0 else 0
        elif wording.by and amount.value == "%" and share <= 1:
            raise ask(f"{amount.text} more, or {amount.text} less?")
    elif wording.way < 0 and share > 1 and not wording.to:
        share = 1 / share
    elif wording.way > 0 and share < 1:
        raise ask(f"Multiplying by {amount.text} would make it less. What do you want it to be?")
    if share <= 0:
        raise ask(f"{amount.text} would leave nothing. What do you want it to be?")
    return share
