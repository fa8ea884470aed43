"""An opinion or a report is no request, until its speaker adds "so do that"."""

from planner.grammar.terms import Term, at

_LONGEST_SOURCE = 5  # terms, as in "the art lead says"
_AROUND = "stop|want|mood:so|mood:asks"


def _without_go_ahead(terms: list[Term]) -> list[Term] | None:
    end = len(terms)
    while at(terms, end - 1).fits("stop|mood:asks"):
        end -= 1
    verb, what = at(terms, end - 2), at(terms, end - 1)
    if what.fits("opinion:settled"):
        start = end - 1
    elif verb.key in ("do", "change") and what.key in ("it", "that", "so"):
        start = end - 2
    else:
        return None
    cut = start
    while at(terms, cut - 1).fits(_AROUND) and not at(terms, cut - 1).fits("mood:asks"):
        cut -= 1
    set_off = any(term.fits("stop|mood:so") for term in terms[cut:start])
    asked = any(term.fits("mood:asks") for term in terms[end:]) and terms[start - 1].tag != "want"
    waits = any(term.key in ("then", "and", "but") for term in terms[cut:start])
    told = cut > 2 and not any(term.fits("mood:not|correct") for term in terms[:cut])
    return terms[:cut] if set_off and told and not (asked or waits) else None


def _without_source(terms: list[Term]) -> list[Term]:
    """What follows "Sam says" or "the lead wants"."""
    for i, term in enumerate(terms[:_LONGEST_SOURCE]):
        if term.fits("hedge:report") or (i and term.key == "wants"):
            rest = terms[i + 1 :]
            while rest and rest[0].fits("link:to|link:for|link:eq|stop:comma"):
                rest = rest[1:]
            return [Term("want", "wish", "i want"), *rest]
        if not term.fits("word|speaker"):
            break
    return terms


def _weighed(term: Term, *, settled: bool, wished: bool) -> list[Term]:
    if term.fits("opinion:better") and settled:
        return [term.retagged("want", "be")]
    if term.fits("opinion:held") and (settled or wished):
        return []
    return [term.retagged("hedge", "doubt") if term.tag == "opinion" else term]


def without_opinions(terms: list[Term]) -> list[Term]:
    """Opinions become wishes or doubts. "I think it needs to go up 50" is a wish as it stands."""
    told = _without_go_ahead(terms)
    terms = _without_source(told) if told else terms
    wished = any(t.fits("want") for t in terms) and not any(t.fits("verb:delete") for t in terms)
    wished |= all(term.fits("opinion:held|num|stop") for term in terms)  # it answers our question
    return [new for term in terms for new in _weighed(term, settled=bool(told), wished=wished)]
