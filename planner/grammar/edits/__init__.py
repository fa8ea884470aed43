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
from planner.grammar.edits.lists import for_each_property
from planner.grammar.readings import ask
from planner.grammar.shape import speaks_of_a_new_actor
from planner.grammar.terms import Term

_LAYOUTS: tuple[Reader, ...] = (
    arranging.read_ring,
    arranging.read_snap,
    arranging.read_grid,
    arranging.read_stack,
    arranging.read_row,
    arranging.read_spread,
    arranging.read_align,
    arranging.read_swap,
)
# The first reader that accounts for every term wins, so the more particular ones come first.
_READERS: tuple[Reader, ...] = (
    filing.read_tag,
    filing.read_prefix,
    filing.read_folder,
    filing.read_rename,
    populating.read_delete,
    populating.read_copy,
    spawning.read_spawn,
    *_LAYOUTS,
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
_GOALS = (
    "link:to|link:into|link:at|link:from|mood:so|keyword:atop|keyword:mutual|level|keyword:nearest"
)
_SPACINGS = ("apart", "spaced", "spacing", "between them", "between each", "from each other")
_VAGUE_VERBS = ("adjust", "tweak", "change", "modify", "alter")
_IN_CENTIMETRES = ("location", "copy", "create")
_OF_WHAT_EXISTS = ("location", "rotation", "scale", "delete")
_BEFORE_A_VALUE = "a|field|link:of|link:about|link:around|link:eq|keyword:new|keyword:total|frame"
_SAYS_WHICH_WAY = "dir|spin|degree|mood:more|mood:less|verb:raise|verb:lower|verb:drop|verb:grow"
_SAYS_WHICH_WAY += "|verb:shrink|verb:increase|verb:decrease|verb:brighten|verb:dim|verb:thicken"
_SAYS_WHICH_WAY += "|verb:thin|verb:bump"
_LOOSE_PLACES = ("link:on vec", "link:on field:height num", "link:toward axis num")
_SMALL_WORDS = "link|mood:again|mood:more|mood:another"
_MORE = frozenset({"more", "another", "extra"})
_COMMA_GROUP = re.compile(r"(?<![\d.])[1-9]\d?,\d{3}")
_POINT_GROUP = re.compile(r"[-+]?[1-9]\.\d00")


def _without_start(terms: Sequence[Term]) -> Sequence[Term]:
    """In "from 15 to 45 degrees", only the second number says what to do."""
    clause = Clause(terms)
    if clause.has("link:from num dir:+z|dir:-z? link:to num") and clause.take("link:from num"):
        return clause.terms
    return terms


def _quantity_first(terms: Sequence[Term]) -> Sequence[Term]:
    """ "To a density of 0.07" is "density to 0.07", so that "to" stands by its number."""
    pattern = ("link:to|link:by|link:at", "a", "field|angle", "link:of", "num|vec")
    for i in range(len(terms) - 4):
        if all(map(Term.fits, terms[i : i + 5], pattern)):
            return [*terms[:i], terms[i + 2], terms[i], *terms[i + 4 :]]
    return terms


def _confuses_to_and_by(terms: Sequence[Term], wish: Wish) -> bool:
    """Whether a number after "to" was read as a difference, or one beside "more" as a value."""
    if isinstance(wish, moving.Place) or getattr(wish, "mode", "") == "to":
        amounts = (term for term in terms if term.fits("num|mood:more|mood:another"))
        more = any(term.tag == "mood" or _MORE & set(term.key.split()) for term in amounts)
        return more and not Clause(terms).has("link:to")
    adds = isinstance(wish, moving.Move) or getattr(wish, "mode", "") in ("by", "plus")
    bare = Clause([term for term in terms if not term.fits(_BEFORE_A_VALUE)])
    return adds and bare.has("link:to num|vec") and not bare.has("verb:add")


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
    loosely_linked = clause.has("axis|angle|field link:on|link:in|link:for|link:with num")
    vague = terms[0].key in _VAGUE_VERBS or (loosely_linked and not clause.has("verb"))
    if vague and clause.has("num") and not told:
        raise ask('Is that the new value, or a change? Say "to" or "by".')


def _names_a_value_after_a_way(terms: Sequence[Term], wish: Wish) -> bool:
    """In "raise it, Z = 150" and "less fog, 0.005", the number may well be the new value."""
    first = next((i for i, term in enumerate(terms) if term.tag == "num"), None)
    if first is None or (terms[first].signed and not isinstance(wish, lighting.Adjust)):
        return False
    before, number = Clause(terms[:first]), terms[first]
    if before.has("link:by") or not number.fits("num:bare|num:cm|num:deg|num:lux"):
        return False
    if isinstance(wish, lighting.Adjust | sizing.Resize):
        return before.has("stop") and before.has(_SAYS_WHICH_WAY)
    stated = before.has("stop axis|angle|field") and before.has(_SAYS_WHICH_WAY)
    return stated or before.has("axis|angle want:be") or before.has("stop angle link:eq")


def _names_a_place_loosely(terms: Sequence[Term]) -> bool:
    """ "I want it on X 500" and "bring it on height 50" say "on" for "at"."""
    clause = Clause(terms)
    if any(term.signed for term in terms) or clause.has("dir|link:by|mood:more"):
        return False
    wished = clause.has("want actor link:on axis num") and not clause.has("verb")
    return wished or any(map(clause.has, _LOOSE_PLACES))


def _refuse_doubtful_difference(terms: Sequence[Term], wish: Wish) -> None:
    moves = isinstance(wish, moving.Move)
    if not moves and getattr(wish, "mode", "") not in ("by", "plus", "times"):
        return
    if _names_a_value_after_a_way(terms, wish) or (moves and _names_a_place_loosely(terms)):
        raise ask('Is that the new value, or a change? Say "to" or "by".')


def _only_moves(terms: Sequence[Term]) -> bool:
    """With no goal named, "move the stack up 100" lays out nothing."""
    verbs = [term for term in terms if term.tag == "verb"]
    moves = all(verb.fits("verb:move|verb:raise|verb:lower|verb:drop") for verb in verbs)
    goal = any(term.fits(_GOALS) or term.key in _SPACINGS for term in terms)
    formed = Clause(terms).has("link:in|link:on a? num? num? shape")
    return bool(verbs) and moves and not (goal or formed)


def _ends_with_more(terms: Sequence[Term]) -> bool:
    """In "up 50 and again" or "turn it 90 and around", the small word asks for a further edit."""
    return len(terms) > 2 and terms[-2].fits("stop:and|stop:then") and terms[-1].fits(_SMALL_WORDS)


def read_clause(terms: Sequence[Term]) -> Sequence[Wish]:
    """Empty if no reader knows the clause. Raises Stop if one does, but something is missing."""
    try:
        readings = [_read_one(clause) for clause in for_each_property(terms)]
    except Mismatch:
        return ()
    return [wish for wishes in readings for wish in wishes] if all(readings) else ()


def _read_one(terms: Sequence[Term]) -> Sequence[Wish]:
    terms = _quantity_first(_without_start(terms))
    if any(map(Clause(terms).has, _NO_AMOUNT_OR_WAY)):
        return ()
    if _ends_with_more(terms):
        return ()
    if _only_states_values(terms):
        raise ask('What should I do with those values? Say "move to", "set scale to" or the like.')
    only_moves = _only_moves(terms)
    for reader in _READERS:
        if reader in _LAYOUTS and only_moves:
            continue
        try:
            wishes = reader(Clause(terms))
        except Mismatch:
            continue
        if _confuses_to_and_by(terms, wishes[0]):
            return ()
        if wishes[0].aspect in _OF_WHAT_EXISTS and speaks_of_a_new_actor(terms):
            return ()
        _refuse_doubtful_numbers(terms, wishes[0].aspect)
        _refuse_vague_change(terms)
        _refuse_doubtful_difference(terms, wishes[0])
        return wishes
    return ()


__all__ = ["Wish", "read_clause"]
