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
_PLACING = "verb:move|verb:put|verb:raise|verb:lower|verb:add|verb:create|verb:copy"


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
    return lead.fits(f"{_ORDERS}|want") and not lead.form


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


def _is_meanwhile(part: _Part) -> bool:
    """ "While I work on this". The order must name its own actors."""
    busy = part.terms[0].key == "while" and at(part.terms, 1).key in ("i", "im", "we")
    named = any(t.fits("name|noun") for t in part.after)
    return busy and named and not any(t.fits("ref") for t in part.after) and part.only(_POINTS)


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


def _is_own_work(part: _Part) -> bool:
    """ "I'll aim it myself later". Said of the edit that was asked for, it takes that back."""
    if part.terms[0].key != "ill" or not part.terms[1].fits(_FINISHING):
        return False
    orders = [term for term in part.before if term.fits(f"{_ORDERS}|angle|spin|num:deg|field")]
    distinct = bool(orders) and all(term.fits(_PLACING) for term in orders)
    return distinct and all(
        term.fits(_POINTS) or term.key in ("myself", "later") for term in part.terms[2:]
    )


def _explains_an_exception(part: _Part) -> bool:
    """ "Not Crate_04, that one is already fine"."""
    last = [term for term in part.before if term.tag != "stop"][-2:]
    spared = at(last, 0).fits("mood:not|mood:except") and at(last, 1).fits("name|noun")
    keys = [term.key for term in part.terms if term.key != "already" and term.tag != "mood"]
    subject = part.terms[0].fits(_POINTS) and len(keys) == 2
    return spared and subject and keys[1] in ("fine", "good", "correct", "perfect")


def _is_aside(part: _Part) -> bool:
    if not 1 < len(part.terms) <= _MOST_WORDS:
        return False
    if part.leads:
        frames = _is_occasion(part) or _is_aim(part) or _is_meanwhile(part)
        return frames and _opens_an_order(part.after)
    ordered = any(term.fits(_ORDERS) for term in part.before)
    last = all(term.fits("filler|stop") for term in part.after)
    trails = _is_reason(part) or _is_aim(part) or _is_own_work(part) or _explains_an_exception(part)
    return _is_comment(part) or (ordered and last and trails)


def _parts(terms: list[Term]) -> Iterator[_Part]:
    start = 0
    for end in range(1, len(terms) + 1):
        term = at(terms, end)
        opens = term.fits("mood:so|mood:because") or term.key == "ill"
        opens |= term.key == "for" and terms[end - 1].fits("filler|mood:so")
        opens |= term.fits("want") and at(terms, start).key == "for"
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
