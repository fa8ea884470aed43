"""Finds the words that are to be taken as typed: a tag, a folder, a prefix or a new label.

This comes before everything else, so that in `tag it Hidden` nothing is hidden.
"""

from collections.abc import Iterator

from planner.grammar.readings import give_up
from planner.grammar.terms import Term, at

_NEVER = "nothing|stop|ref|link|a|want|speaker|keyword:tag|keyword:folder|keyword:prefix|mood|ask"
_NEVER += "|keyword:named|keyword:outliner|sign|correct|keyword:front|field:label|tagged"
_NOT_IN_LOWER_CASE = "filler|praise|hedge|verb|num|dir|keyword:new|keyword:root|keyword:current"
_NOT_IN_LOWER_CASE += "|anything|vague"
_KEYWORDS = "keyword:tag|keyword:prefix|keyword:folder|keyword:outliner|keyword:front"
_KEYWORDS += "|verb:untag|verb:file|verb:rename"
_NO_FURTHER_TAG = "verb|noun|filler|praise|hedge"
_MOST_KEYWORDS = 24
_INTRODUCERS = "link:as|link:with|link:eq|keyword:named"


def _could_be(term: Term, *, introduced: bool = False) -> bool:
    if term.fits("text|literal"):
        return True
    if term.fits(_NEVER) or " " in term.text or not term.text[:1].isalnum():
        return False
    if term.capital or introduced:
        return not term.fits("filler") or term.capital
    return not term.fits(_NOT_IN_LOWER_CASE) and not term.key.endswith("ly")


def _span(terms: list[Term], i: int, *, past_exceptions: bool = False) -> range:
    """From after the keyword to the end of its clause. A list of actors does not end it."""
    end = i + 1
    while end < len(terms):
        term, before, after = terms[end], terms[end - 1], at(terms, end + 1)
        listed = before.fits("name|noun") and (after.fits("name|noun") or after.definite)
        quotes = end == i + 1 and term.fits("stop:comma") and after.fits("text")  # a tag, "Loot"
        if (term.fits("stop") and not (listed or quotes)) or term.key in ("/", "|"):
            break
        if term.fits("sign:+") and after.fits("verb|keyword"):  # "tag Loot + folder Props"
            break
        if term.fits("mood:asks|mood:not|mood:so|mood:because|correct"):
            break
        if term.fits("mood:except") and not past_exceptions:
            break
        end += 1
    while end > i + 1 and terms[end - 1].fits("filler|mood:too|mood:also|link:instead"):
        if terms[end - 1].capital:
            break
        end -= 1
    return range(i + 1, end)


def _introduced(terms: list[Term], span: range, by: str) -> Iterator[int]:
    for j in span:
        value = j + 1 + (at(terms, j + 1).fits("a") and j + 2 in span)
        if terms[j].fits(by) and value in span and _could_be(terms[value], introduced=True):
            yield value


def _before(terms: list[Term], i: int) -> Iterator[int]:
    """As in "the Hero tag"."""
    value, lead = at(terms, i - 1), at(terms, i - 2)
    files = terms[i].value == "folder" and value.fits("anything")  # "the props folder"
    if terms[i].definite:  # in "add to Bench the tag Seat", Bench is no tag
        return
    if (files or _could_be(value)) and (value.definite or lead.fits("a|link|verb|keyword:new")):
        yield i - 1


def _after(terms: list[Term], span: range) -> Iterator[int]:
    """As in "add tag Hero to these", or "tag these Hero"."""
    if not span:
        return
    first, last = terms[span[0]], terms[span[-1]]
    if (
        _could_be(first)
        and not first.definite
        and at(terms, span[0] + 1).fits("link:to|link:on|link:for|link:from|link:off|keyword:front")
    ):
        yield span[0]
    lead = terms[span[-1] - 1]
    two_words = len(span) > 1 and lead.capital and not lead.fits("name|noun|class|word|text|ref")
    two_words |= lead.fits("filler:person|filler:noun") and lead.key not in ("me", "here")
    if (
        _could_be(last)
        and not last.definite
        and not two_words
        and not (lead.fits("link:for") or (lead.fits("stop") and len(span) > 2))
    ):
        yield span[-1]


def _candidates(terms: list[Term], i: int) -> Iterator[int]:
    keyword, span = terms[i], _span(terms, i)
    if keyword.fits("keyword:tag|keyword:prefix|verb:untag"):
        yield from _introduced(terms, _span(terms, i, past_exceptions=True), _INTRODUCERS)
        if at(terms, i - 1).fits("ref:its") and at(terms, i - 2).fits("link:to|link:from"):
            yield from [i - 3] * _could_be(at(terms, i - 3))  # "add Loot to its tags"
        yield from _before(terms, i)
        yield from _after(terms, span)
        yield from (j for j in _introduced(terms, span, "link:to") if terms[j].tag != "verb")
    elif keyword.fits("keyword:folder"):
        yield from _introduced(terms, span, _INTRODUCERS)
        yield from _before(terms, i)
        yield from _introduced(terms, span, "link:to|want:be")
        yield from _after(terms, span)
    elif keyword.fits("verb:file"):
        if not any(terms[j].fits("keyword:folder") for j in span):
            yield from _introduced(terms, span, "link:under|link:in|link:into")
    elif keyword.fits("keyword:outliner"):
        if at(terms, i - 1).fits("link:in") and not any(t.fits("keyword:folder") for t in terms):
            yield from _introduced(terms, range(max(i - 3, 0), i - 1), "link")
    elif keyword.fits("verb:rename"):
        yield from reversed(list(_introduced(terms, span, "link:to|link:as")))
        yield from _after(terms, span)
    elif (
        keyword.fits("keyword:front")
        and _could_be(at(terms, i + 1))
        and keyword.key.endswith("with")
    ):
        yield i + 1


def _more_tags(terms: list[Term], i: int) -> Iterator[int]:
    """In "Loot and Cover" the second must look like the first, and end the clause."""
    first = terms[i]
    while at(terms, i + 1).fits("stop:and|stop:comma"):
        following, after = at(terms, i + 2), at(terms, i + 3)
        alike = following.fits("text") or (first.capital and following.capital)
        if not alike or "_" in following.text or not _could_be(following):
            return
        if not after.fits("nothing|stop|filler|link:to|link:on") or following.fits(_NO_FURTHER_TAG):
            return
        i += 2
        yield i


def mark_literals(terms: list[Term]) -> list[Term]:
    terms = list(terms)
    keywords = [i for i, term in enumerate(terms) if term.fits(_KEYWORDS)]
    if len(keywords) > _MOST_KEYWORDS:
        raise give_up("That is too long for me to follow. Please ask for a few edits at a time.")
    for i in keywords:
        keyword = terms[i]
        found = next(_candidates(terms, i), None)
        if found is not None:
            more = list(_more_tags(terms, found)) if keyword.value == "tag" else []
            for j in (found, *more):
                quoted = terms[j].fits("text|literal:quoted")
                terms[j] = terms[j].retagged("literal", "quoted" if quoted else "")
                if not quoted and at(terms, j + 1).fits("anything"):  # "a folder called Old Stuff"
                    terms[j + 1] = terms[j + 1].retagged("doubtful")
    return terms
