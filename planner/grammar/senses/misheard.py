"""Words and marks that stand in for others, in dictation or in haste."""

from planner.grammar.senses.base import ENDS, Sense
from planner.grammar.terms import Term, at

_CARRIES = {"float": "raise", "hover": "raise", "walk": "move"}


def _is_first_of_two_orders(terms: list[Term]) -> bool:
    """ "After you move it up 100, tag it Loot" asks for both."""
    said = terms[0].typed.prompt.lower().split()[:2] if terms[0].typed else []
    second = next((at(terms, i + 1) for i, t in enumerate(terms) if t.fits("stop")), terms[0])
    orders = (term.fits("verb|keyword:tag") and not term.form for term in (at(terms, 1), second))
    return said == ["after", "you"] and all(orders)


def _misheard(terms: list[Term], i: int) -> list[Term] | None:
    """Dictation's homophones, each only where the word as written makes no sense."""
    term, before, after = terms[i], at(terms, i - 1), at(terms, i + 1)
    if (
        term.key == "there"
        and before.fits("verb|keyword")
        and (after.fits("field|angle|axis") or after.key == "scale")
    ):
        return [term.retagged("ref", "its")]
    if term.key in ("write", "rite") and (
        before.fits("num|verb:turn|verb:move")
        or ((i == 0 or before.fits("ref")) and after.fits("num"))
        or (term.definite and before.fits("link:to"))
    ):
        return [term.retagged("dir", "+y")]
    times = term.key == "×" or (term.key == "*" and at(terms, i + 2).fits(ENDS) and i > 0)
    if times and after.fits("num:bare") and not before.fits("num"):
        terms[i + 1] = after.retagged("num", "x")
        return []
    if term.key == "say" and at(terms, i - 1).fits("nothing|stop|link:by") and after.fits("num"):
        return []
    if term.key == "be" and after.fits(ENDS) and at(terms, i - 2).key == "leave":
        return [term.retagged("mood", "unchanged")]
    if term.key == "after" and after.key == "all" and at(terms, i + 2).fits(ENDS):
        del terms[i + 1]
        return []
    if term.key == "tho" and after.fits(ENDS):
        return []
    if term.key == "role" and after.fits("ref|num|link:to|link:by"):
        return [term.retagged("angle", "roll")]
    if term.key == "accept" and i and after.fits("name|noun"):
        return [term.retagged("mood", "except")]
    return _stand_in(terms, i)


def _stand_in(terms: list[Term], i: int) -> list[Term] | None:
    """Words and marks that name an edit only in one position."""
    term, before, after = terms[i], at(terms, i - 1), at(terms, i + 1)
    if term.key in _CARRIES and before.fits("nothing|stop|want") and after.fits("ref|name"):
        return [term.retagged("verb", _CARRIES[term.key])]
    levels = term.key == "flatten" and any(
        t.fits("extreme") or t.key == "same" for t in terms[i : i + 8]
    )
    if levels and after.fits("ref:them|ref:all"):
        return [term.retagged("verb", "align")]
    if term.key == "can go" and i == 1 and before.fits("ref|name") and after.fits("nothing"):
        return [term.retagged("want", "wish"), Term("verb", "delete")]
    if term.key == "*=" and after.fits("num:bare"):
        terms[i + 1] = after.retagged("num", "x")
        return [term.retagged("link", "by")]
    if term.key == "ev" and before.fits("nothing|stop|verb") and after.fits("sign:+|link|dir"):
        return [term.retagged("field", "exposure")]
    valued = any(t.fits("axis|angle|field") for t in terms[max(i - 3, 0) : i])
    if term.key == "be" and valued and after.fits("num|sign") and not before.fits("ask|mood"):
        return [term.retagged("link", "to")]  # "make the yaw be 45"
    ringed = term.key == "r" and any(t.fits("shape:ring") for t in terms[max(i - 12, 0) : i])
    if ringed and after.fits("link:eq|num"):
        return [term.retagged("keyword", "radius")]
    if (
        term.key == "square"
        and before.fits("num")
        and at(terms, i - 2).fits("num:x|link:by|axis:x")
    ):
        return [term.retagged("shape", "grid")]
    if term.key == "after" and i == 0 and _is_first_of_two_orders(terms):
        return []
    between_edits = terms[i].key in ("/", "|") and not at(terms, i + 1).fits("num|sign")
    return [terms[i].retagged("stop", "comma")] if between_edits else None


SENSES: dict[str, Sense] = {
    "word": _misheard,
    "remark": _misheard,
}
