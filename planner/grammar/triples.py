"""Joins a sign to its number, and three numbers into a vector."""

from collections.abc import Iterator
from dataclasses import replace

from planner.grammar.terms import Term, at, extent


def _signed(terms: list[Term]) -> Iterator[Term]:
    i = 0
    while i < len(terms):
        term, after = terms[i], at(terms, i + 1)
        if term.tag == "sign" and after.fits("num|axis"):
            number = (after.number if after.tag == "num" else 1) * float(term.value + "1")
            text = term.text + " " * term.text.isalpha() + after.text
            typed = extent([term, after])
            term, i = replace(after, number=number, signed=True, text=text, typed=typed), i + 1
        elif (
            term.tag == "axis"
            and after.key in ("positive", "negative")
            and at(terms, i + 2).fits("nothing|stop")
        ):
            term, i = replace(term, number=float(after.value + "1"), signed=True), i + 1
        yield term
        i += 1


def _vector(terms: list[Term], i: int) -> tuple[Term, int] | None:
    parts, end = [terms[i]], i + 1
    while len(parts) < 3:
        end += at(terms, end).fits("stop:comma") or at(terms, end).key in ("by", ";", "/", "|")
        if not at(terms, end).fits("num:bare|num:cm|num:x|num:deg"):
            return None
        parts, end = [*parts, terms[end]], end + 1
    if len({at(terms, j).key for j in range(i, end) if not terms[j].fits("num")}) > 1:
        return None  # "2 by 2, 120 apart"
    units = [part.value for part in parts]
    if len({part.value for part in parts if part.number}) > 1 and units not in (
        ["bare", "bare", "cm"],
        ["x", "x", "bare"],
    ):
        return None
    shared = parts[2].size if units == ["bare", "bare", "cm"] else 1
    triple = (parts[0].number * shared, parts[1].number * shared, parts[2].number)
    unit = next((unit for unit in ("cm", "deg") if unit in units), "bare")
    return Term(
        "vec", unit, ", ".join(part.text for part in parts), triple=triple, typed=extent(parts)
    ), end


def _names_an_actor(before: Term, number: Term) -> bool:
    """As in "crates 1, 2, 3" and "barrel zero one"."""
    if number.key == "zero" and before.fits("noun|underscore"):
        return True
    return (before.form == "plural" or "_" in before.text) and 0 < number.number < 10


def _vectors(terms: list[Term]) -> Iterator[Term]:
    i = 0
    while i < len(terms):
        amount = terms[i].tag == "num" and not _names_an_actor(at(terms, i - 1), terms[i])
        found = _vector(terms, i) if amount else None
        term, i = found or (terms[i], i + 1)
        yield term


def _corrected(terms: list[Term]) -> Iterator[Term]:
    """In "copy it twice, no, three times, 200 apart", the slip is mended before the clause ends."""
    i, directed = 0, False
    while i < len(terms):
        term, end = terms[i], i + 1
        directed |= term.fits("dir|axis|angle|spin|link:to|link:by")
        # "Move Crate_02, sorry, Crate_03, up 50"
        named = term.tag == "name" and i == 1 and terms[0].fits("verb")
        if not named and term.tag != "num":
            yield term
            i += 1
            continue
        while end < i + 6 and at(terms, end).fits("stop:comma|correct"):
            end += 1
        new = at(terms, end)
        goes_on = at(terms, end + 1 + at(terms, end + 1).fits("stop:comma"))
        alike = new.fits("name" if named else f"num:{term.value}")
        alike &= not named or at(terms, end - 1).key != "no"  # "no Crate_03" may spare it
        mended = any(t.tag == "correct" for t in terms[i:end]) and alike
        if mended and not directed and not term.signed and goes_on.fits("num|link|dir|keyword"):
            i = end
        else:
            yield term
            i += 1


def join_numbers(terms: list[Term]) -> list[Term]:
    return list(_corrected(list(_vectors(list(_signed(terms))))))
