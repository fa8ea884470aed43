"""One verb over several properties: "reset the location, rotation and scale".

A reader knows one property, and would take the others for words about that one.
"""

from collections.abc import Sequence

from planner.grammar.clause import Mismatch
from planner.grammar.terms import Term, at

_PROPERTY = "field|angle|axis"
_WHOLES = "field:location|field:rotation|field:scale"
_JOINS = "stop:and|stop:comma"


def _family(term: Term) -> str:
    if term.fits("axis|field:height"):
        return "location"
    return "rotation" if term.tag == "angle" else term.value


def _listed(terms: Sequence[Term], start: int) -> list[int]:
    """Where the properties stand, in a list that opens at `start`."""
    places, i = [start], start + 1
    while at(terms, i).fits(_JOINS):
        while at(terms, i).fits(_JOINS) or at(terms, i).key in ("its", "their"):
            i += 1
        qualifies = at(terms, i).tag == "axis" and at(terms, i + 1).tag == "field"  # "Z scale"
        if qualifies or not at(terms, i).fits(_PROPERTY):
            break
        places.append(i)
        i += 1
    return places


def for_each_property(terms: Sequence[Term]) -> list[Sequence[Term]]:
    """The clause once for each property that it lists. Raises Mismatch if that is not its sense."""
    for start, term in enumerate(terms):
        places = _listed(terms, start) if term.fits(_PROPERTY) else []
        items = [terms[i] for i in places]
        if len(set(map(_family, items))) < 2 or not any(item.fits(_WHOLES) for item in items):
            continue
        before, after = terms[:start], terms[places[-1] + 1 :]
        resets = any(t.fits("verb:reset|verb:clear") for t in before)
        if items[-1].fits("axis|field:height") and not resets and terms[start + 1].key == ",":
            continue  # "set the scale, X 2 and Y 3"
        valued = any(t.fits("num|vec") for t in terms)
        sets = any(t.fits("verb:set") for t in before) and at(after, 0).fits("link:to")
        plain = all(item.fits(f"{_WHOLES}|angle") for item in items)
        narrowed = at(before, start - 1).fits(_PROPERTY) or at(after, 0).fits(_PROPERTY)
        if narrowed or not plain or not (sets or (resets and not valued)):
            raise Mismatch
        return [[*before, item, *after] for item in items]
    return [terms]
