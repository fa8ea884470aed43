"""Finds where a tag says which actors are meant: "move everything tagged Loot up 20".

The same words can ask for the tag ("I want the crates tagged Loot"), so they choose actors only
where the clause has another edit to make.
"""

from planner.grammar.senses.base import clause_before
from planner.grammar.terms import Term, at, extent

_SUBJECTS = "ref:everything|ref:all|ref:selection|anything|noun|class|solid"
_ACTS = "verb:move|verb:raise|verb:lower|verb:turn|verb:tilt|verb:flip|verb:scale|verb:grow"
_ACTS += "|verb:shrink|verb:delete|verb:hide|verb:show|verb:align|verb:spread|verb:stack"
_ACTS += "|verb:arrange|verb:snap|mood:except"
_GOES_ON = "dir|num|verb|want|axis|angle|name|degree|link:to|link:as|link:by|link:in|link:into"
_NO_TAG = "nothing|stop|link|ref|a|want|mood|num|dir|sign|correct|filler|hedge|keyword:tag"
_RELATIVES = ("that", "which", "thats", "is", "are")
_HAVING = ("with", "having", "has", "have")


def _is_a_tag(term: Term) -> bool:
    return term.fits("text") or not (term.fits(_NO_TAG) or " " in term.text)


def _phrase(terms: list[Term], i: int) -> tuple[int, int, Term] | None:
    """Where the phrase around the keyword at `i` starts and ends, and the tag that it names."""
    if terms[i].key == "tagged":
        value = i + 1 + at(terms, i + 1).fits("link:as|link:with")
        start, end = i, value + 1
    elif at(terms, i - 1).key in _HAVING:
        value = i + 1 + at(terms, i + 1).fits("keyword:named|link:eq")
        start, end = i - 1, value + 1
    else:
        value, start, end = i - 1, i - 2 - at(terms, i - 2).fits("a"), i + 1
        if at(terms, start).key not in _HAVING:
            return None
    opening = start
    while opening > start - 2 and at(terms, opening - 1).key in _RELATIVES:
        opening -= 1
    states = terms[opening].key in ("is", "are", "has", "have")  # "the crates are tagged Loot"
    return (opening, end, terms[value]) if _is_a_tag(at(terms, value)) and not states else None


def _chooses(terms: list[Term], start: int, end: int) -> bool:
    before, after = clause_before(terms, start), at(terms, end)
    if not at(terms, start - 1).fits(_SUBJECTS) or any(term.fits("a") for term in before):
        return False
    if any(term.fits(_ACTS) and not term.form for term in before):
        return True
    may_assign = any(t.fits("verb:add|verb:create|verb:copy|verb:drop|verb:set") for t in before)
    return after.fits(_GOES_ON) and (not may_assign or terms[start - 1].fits("ref"))


def with_tags_as_choices(terms: list[Term]) -> list[Term]:
    """Each such phrase becomes one term, whose text is the tag."""
    for i in reversed([i for i, term in enumerate(terms) if term.tag == "keyword"]):
        found = _phrase(terms, i) if at(terms, i).fits("keyword:tag") else None
        if found and _chooses(terms, *found[:2]):
            start, end, tag = found
            choice = Term("tagged", text=tag.text, typed=extent(terms[start:end]))
            terms = [*terms[:start], choice, *terms[end:]]
    return terms
