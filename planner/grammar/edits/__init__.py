"""Stage four: a clause becomes typed edits. Each reader knows one kind, in any word order."""

from collections.abc import Sequence
from functools import partial

from planner.grammar.clause import Clause, Mismatch
from planner.grammar.edits import (
    arranging,
    dressing,
    filing,
    lighting,
    moving,
    populating,
    sizing,
    turning,
)
from planner.grammar.edits.base import Reader, Wish
from planner.grammar.readings import ask
from planner.grammar.terms import Term

# The first reader that accounts for every term wins, so the more particular ones come first.
_READERS: tuple[Reader, ...] = (
    filing.read_tag,
    filing.read_prefix,
    filing.read_folder,
    filing.read_rename,
    populating.read_delete,
    populating.read_copy,
    populating.read_spawn,
    arranging.read_ring,
    arranging.read_snap,
    arranging.read_grid,
    arranging.read_stack,
    arranging.read_row,
    arranging.read_spread,
    arranging.read_align,
    arranging.read_swap,
    lighting.read_adjust,
    sizing.read_resize,
    turning.read_facing,
    turning.read_turn,
    moving.read_complaint,
    moving.read_drift,
    moving.read_beside,
    moving.read_move,
    partial(dressing.on_component, wishes_of=turning.read_turn),
    partial(dressing.on_component, wishes_of=moving.read_move),
    dressing.read_visibility,
    lighting.read_tint,
    dressing.read_dress,
)


def _without_start(terms: Sequence[Term]) -> Sequence[Term]:
    """In "from 15 to 45 degrees", only the second number says what to do."""
    clause = Clause(terms)
    if clause.has("link:from num link:to num") and clause.take("link:from num"):
        return clause.terms
    return terms


def _only_states_values(terms: Sequence[Term]) -> bool:
    """A paste from Unreal, with no word of what it is for."""
    bare = all(term.fits("axis|angle|link:eq|num|stop|keyword:current") for term in terms)
    pasted = sum(term.fits("link:eq") for term in terms) >= 3
    reported = terms[0].fits("keyword:current") and not any(term.tag == "verb" for term in terms)
    return (bare and pasted) or reported


def read_clause(terms: Sequence[Term]) -> Sequence[Wish]:
    """Empty if no reader knows the clause. Raises Stop if one does, but something is missing."""
    terms = _without_start(terms)
    if Clause(terms).has("link:than num"):  # "more than 50" is no amount
        return ()
    if _only_states_values(terms):
        raise ask('What should I do with those values? Say "move to", "set scale to" or the like.')
    for reader in _READERS:
        try:
            return reader(Clause(terms))
        except Mismatch:
            continue
    return ()


__all__ = ["Wish", "read_clause"]
