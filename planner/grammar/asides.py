"""Takes out what is said by the way: "for the ambush, ...", "... so we can find them later".

An aside is known by how it opens and where it stands. It may hold unknown words, but none that
could ask for, rule out, postpone or single out anything.
"""

from collections.abc import Iterator
from typing import NamedTuple

from planner.grammar.lexicon import COLOURS, FINISHES, OCCASIONS, OPERATORS
from planner.grammar.terms import Term, at, extent

_MOST_WORDS = 14
_ORDERS = "verb|keyword:tag|keyword:prefix"
_IDLE = "word|filler|link|a|remark|speaker|degree|praise|mood:be|mood:too|mood:far|mood:bit"
_IDLE += "|mood:more|mood:less|mood:some|field:lighting|level"
_POINTS = "ref:it|ref:them|ref:its|ref:one"
_FINISHING = "verb:turn|verb:tilt|verb:flip|verb:face|verb:scale|verb:rename|keyword:tag"
_MAKING = "verb:add|verb:create|verb:copy"
_PLACING = f"verb:move|verb:put|verb:raise|verb:lower|{_MAKING}"


class _Part(NamedTuple):
    """A stretch of the request, with what comes before and after it."""

    before: list[Term]
    terms: list[Term]
    after: list[Term]

    @property
    def leads(self) -> bool:
        return all(term.fits("filler|stop") or term.key == "so" for term in self.before)

    def only(self, choices: str = "", start: int = 1, but: tuple[str, ...] = ()) -> bool:
        """Whether all that follows its opening is idle, one of `choices`, or a word in `but`."""
        return all(
            term.key in but or (term.fits(f"{_IDLE}|{choices}") and not _matters(term))
            for term in self.terms[start:]
        )


def _matters(term: Term) -> bool:
    labelled = term.capital and term.tag == "word" and not term.text.isupper()
    return labelled or term.key in OPERATORS or term.key in COLOURS or term.key in FINISHES


def _opens_an_order(terms: list[Term]) -> bool:
    lead = next((term for term in terms if not term.fits("stop:comma|filler")), Term("nothing"))
    wished = lead.fits("ref|name|noun|class") and at(terms, terms.index(lead) + 1).fits("want")
    return wished or (lead.fits(f"{_ORDERS}|want") and not lead.form)


def _is_occasion(part: _Part) -> bool:
    """ "For the ambush", "for longer shadows". Any other noun could be what is to be edited."""
    if part.terms[0].key != "for" or len(part.terms) > 4:
        return False
    if any(term.fits("verb:delete|verb:hide|verb:show|visible") for term in part.after):
        return False  # these could be meant only for as long as the occasion lasts
    first, last = part.terms[1], part.terms[-1]
    effect = first.fits("degree") and not first.definite and last.key in ("shadows", "lighting")
    return (effect or last.key in OCCASIONS) and part.only(but=(last.key,))


def _is_aim(part: _Part) -> bool:
    """ "To keep things modular", "so that we can find them later"."""
    first, second = part.terms[0], at(part.terms, 1)
    if first.key in ("to", "in order to") and second.key in ("keep", "make"):
        return at(part.terms, 2).key == "things" and len(part.terms) > 3 and part.only(start=3)
    able = second.fits("speaker|remark") and at(part.terms, 2).key == "can"
    return first.fits("mood:so") and able and part.only(_POINTS, start=3, but=("later",))


def _is_end_in_view(part: _Part) -> bool:
    """ "To make a climbable pile", "to line up with the quay". It has no object to be "it"."""
    verb, after = part.terms[1], at(part.terms, 2)
    makes = verb.fits("verb:make|verb:create") and after.fits("a")
    suits = verb.fits("verb:align|verb:match") and after.fits("link:with")
    amounted = any(term.fits("num|vec") for term in part.after)
    plain = part.only(start=2, but=("pile", "stack"))
    return part.terms[0].key == "to" and (makes or suits) and amounted and plain


def _is_meanwhile(part: _Part) -> bool:
    """ "While I work on this", "ignore my selection". The order must name its own actors."""
    busy = part.terms[0].key == "while" and at(part.terms, 1).key in ("i", "im", "we")
    named = any(t.fits("name|noun") for t in part.after)
    ignores = part.terms[0].key in ("ignore", "ignoring") and part.only("ref:selection")
    ignores &= part.terms[1].fits("ref:selection") and all(
        t.capital for t in part.after if t.fits("noun")
    )
    aside = ignores or (busy and part.only(_POINTS))
    return aside and named and not any(t.fits("ref") for t in part.after)


def _is_comment(part: _Part) -> bool:
    """ "..., which looks silly", after a statement."""
    told = not any(term.fits(f"{_ORDERS}|num|want") for term in part.before)
    opens = part.terms[0].key == "which" and at(part.terms, 1).fits("mood:be")
    return bool(part.before) and told and opens and part.only()


def _is_reason(part: _Part) -> bool:
    """ "Because I'm not sure about it", "so that it matches the concept"."""
    if part.terms[0].fits("mood:because"):
        known = ("not sure", "unsure", "asked", "requested", "already", "placement")
        return part.only(_POINTS, but=known) and part.terms[-1].tag != "hedge"
    amounted = any(term.fits("num|vec") for term in part.before)
    matches = part.terms[0].fits("mood:so") and at(part.terms, 2).key in ("matches", "match")
    return amounted and matches and at(part.terms, 1).fits(_POINTS) and part.only(start=3)


def _is_purpose(part: _Part) -> bool:
    """ "..., to pick it out at night". The verb is none that names an edit."""
    opening = zip(part.terms, ("link:to", "word", "ref:it|ref:them"), strict=False)
    shaped = len(part.terms) > 2 and all(term.fits(tags) for term, tags in opening)
    amounted = any(term.fits("num|vec") for term in part.before)
    return shaped and amounted and part.only(f"{_POINTS}|mood:asks")


def _is_own_work(part: _Part) -> bool:
    """ "I'll aim it myself later". Said of the edit that was asked for, it takes that back."""
    if part.terms[0].key != "ill" or not part.terms[1].fits(f"{_FINISHING}|verb:move|verb:put"):
        return False
    orders = [term for term in part.before if term.fits(f"{_ORDERS}|angle|spin|num:deg|field")]
    ours = _PLACING if part.terms[1].fits(_FINISHING) else _MAKING
    distinct = bool(orders) and all(term.fits(ours) for term in orders)
    if part.terms[1].fits("verb:put") and part.terms[1].key != "position":
        return False  # "add a camera, I'll put it myself" takes it back
    return distinct and all(
        term.fits(_POINTS) or term.key in ("myself", "later") for term in part.terms[2:]
    )


def _is_need_of_room(part: _Part) -> bool:
    """ "Because the cart has to fit through there" asks nothing of the cart."""
    want = next((i for i, term in enumerate(part.terms) if term.fits("want:wish")), 0)
    passes = want and at(part.terms, want + 1).key in ("fit", "pass", "walk", "see", "climb")
    amounted = any(term.fits("num|vec") for term in part.before)
    opens = part.terms[0].fits("mood:because")
    return bool(opens and passes and amounted) and part.only("noun|want:wish")


def _is_origin(part: _Part) -> bool:
    """ "They were placed in a hurry" tells how the actors came to be as they are."""
    subject, be, verb = (at(part.terms, i) for i in range(3))
    told = subject.fits(_POINTS) and be.key in ("was", "were") and verb.form == "past"
    how = at(part.terms, 3).fits("link:in|link:by") and part.only(start=3)
    return told and how and verb.fits(f"verb:put|{_MAKING}")


def _explains_an_exception(part: _Part) -> bool:
    """ "Not Crate_04, that one is already fine"."""
    last = [term for term in part.before if term.tag != "stop"][-2:]
    spared = at(last, 0).fits("mood:not|mood:except") and at(last, 1).fits("name|noun")
    keys = [term.key for term in part.terms if term.key != "already" and term.tag != "mood"]
    subject = part.terms[part.terms[0].fits("mood:because")].fits(_POINTS) and len(keys) == 2
    return spared and subject and keys[1] in ("fine", "good", "correct", "perfect", "right")


_LEADING = (_is_occasion, _is_aim, _is_end_in_view, _is_meanwhile)
_TRAILING = (
    _is_reason,
    _is_aim,
    _is_purpose,
    _is_own_work,
    _is_need_of_room,
    _is_origin,
    _explains_an_exception,
)


def _is_aside(part: _Part) -> bool:
    if not 1 < len(part.terms) <= _MOST_WORDS:
        return False
    if part.leads:
        return any(form(part) for form in _LEADING) and _opens_an_order(part.after)
    ordered = any(term.fits(f"{_ORDERS}|want") for term in part.before)
    last = all(term.fits("filler|stop") for term in part.after)
    return _is_comment(part) or (ordered and last and any(form(part) for form in _TRAILING))


def _parts(terms: list[Term]) -> Iterator[_Part]:
    start = 0
    for end in range(1, len(terms) + 1):
        term = at(terms, end)
        opens = term.fits("mood:so|mood:because") or term.key == "ill"
        opens |= term.key == "for" and terms[end - 1].fits("filler|mood:so")
        opens |= term.fits("want") and at(terms, start).key == "for"
        opens |= end > start and at(terms, end - 1).fits("mood:asks") and term.fits("ref")
        if opens or term.fits("nothing|stop:comma|stop:end"):
            yield _Part(terms[:start], terms[start:end], terms[end:])
            start = end + (not opens)


def without_asides(terms: list[Term]) -> tuple[list[Term], list[Term]]:
    """The request without its asides, and a remark to stand for each."""
    remarks: list[Term] = []
    while len(remarks) < 4 and (part := next(filter(_is_aside, _parts(terms)), None)):
        remark = Term("remark", "background", form="aside", typed=extent(part.terms))
        remarks += [remark, Term("stop", "end", ".")]
        terms = part.after if part.leads else part.before + part.after
    return terms, remarks
