"""Stage four: a clause becomes typed edits. Each reader knows one kind, in any word order."""

import re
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
    spawning,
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
    spawning.read_spawn,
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
# "More than 50", "by up to 50", "from the left".
_NO_AMOUNT_OR_WAY = ("link:than num", "link:by dir link:to num", "link:from dir")
_VAGUE_VERBS = ("adjust", "tweak", "change", "modify", "alter")
_IN_CENTIMETRES = ("location", "copy", "create")
_COMMA_GROUP = re.compile(r"(?<![\d.])[1-9]\d?,\d{3}")
_POINT_GROUP = re.compile(r"[-+]?[1-9]\.\d00")


def _without_start(terms: Sequence[Term]) -> Sequence[Term]:
    """In "from 15 to 45 degrees", only the second number says what to do."""
    clause = Clause(terms)
    if clause.has("link:from num dir:+z|dir:-z? link:to num") and clause.take("link:from num"):
        return clause.terms
    return terms


def _only_states_values(terms: Sequence[Term]) -> bool:
    """A paste from Unreal, with no word of what it is for."""
    bare = all(term.fits("axis|angle|link:eq|num|stop|keyword:current|actor") for term in terms)
    pasted = sum(term.fits("link:eq") for term in terms) >= 3
    present = terms[0].fits("keyword:current") or any(term.key == "currently" for term in terms)
    reported = present and not any(term.fits("verb|want") for term in terms)
    located = all(term.fits("actor:pronoun|link:at|vec") for term in terms)
    return (bare and pasted) or reported or (located and Clause(terms).has("link:at vec"))


def _refuse_doubtful_numbers(terms: Sequence[Term], aspect: str) -> None:
    """ "1,500" is a fair distance, but as a scale or an angle it may well be one and a half."""
    amounts = [term for term in terms if term.fits("num|vec")]
    for term in amounts:
        comma = _COMMA_GROUP.search(term.text) if aspect not in _IN_CENTIMETRES else None
        if comma and aspect == "intensity" and comma[0].endswith("000"):
            continue
        alone = aspect == "location" and len(amounts) == 1 and term.fits("num:bare")
        if found := comma or (alone and _POINT_GROUP.fullmatch(term.text)):
            raise ask(f"Is {found[0]} in the thousands, or a decimal? Please write it another way.")


def _refuse_vague_change(terms: Sequence[Term]) -> None:
    """ "Adjust z -20" may give the new value or the difference."""
    clause = Clause(terms)
    told = clause.has("link:to|link:by|link:eq|link:at|dir|spin|degree|mood:more|mood:less|num:x")
    if terms[0].key in _VAGUE_VERBS and clause.has("num") and not told:
        raise ask('Is that the new value, or a change? Say "to" or "by".')


def read_clause(terms: Sequence[Term]) -> Sequence[Wish]:
    """Empty if no reader knows the clause. Raises Stop if one does, but something is missing."""
    terms = _without_start(terms)
    if any(map(Clause(terms).has, _NO_AMOUNT_OR_WAY)):
        return ()
    if _only_states_values(terms):
        raise ask('What should I do with those values? Say "move to", "set scale to" or the like.')
    for reader in _READERS:
        try:
            wishes = reader(Clause(terms))
        except Mismatch:
            continue
        _refuse_doubtful_numbers(terms, wishes[0].aspect)
        _refuse_vague_change(terms)
        return wishes
    return ()


__all__ = ["Wish", "read_clause"]
