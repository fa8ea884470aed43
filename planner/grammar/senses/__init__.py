"""Settles the words that have two senses, by their neighbours."""

from planner.grammar.fillers import without_fillers
from planner.grammar.opinions import without_opinions
from planner.grammar.senses import edit_words, misheard, small_words
from planner.grammar.terms import Term, at
from planner.grammar.triples import join_numbers

_SENSES = edit_words.SENSES | small_words.SENSES | misheard.SENSES
_DIALS = "field:intensity|field:density|field:exposure"
_SETTINGS = f"{_DIALS}|field:scale|field:rotation|angle"
_IN_A_COMPLAINT = "speaker|mood:be|mood:too|mood:bit|remark|degree|link:off"


def _is_polite_order(terms: list[Term]) -> bool:
    """ "Can this come up by 20?" asks for it to."""
    comes = any(
        t.key in ("come", "go") and at(terms, i + 1).fits("dir|num")
        for i, t in enumerate(terms[:4])
    )
    no_subject = at(terms, 1).fits("verb") and not terms[1].form and terms[1].value != "delete"
    pleads = any(term.fits("mood:asks") for term in terms)  # "can move it up 50?"
    return (comes or (no_subject and pleads)) and terms[0].key in ("can", "could")


def _values_last(terms: list[Term]) -> list[Term]:
    """After pasted coordinates, "move it there" means to them."""
    pasted = (
        t.fits("axis|angle|link:eq|num|sign|stop|filler") or t.key in ("p", "r") for t in terms
    )
    start = next((i for i, is_value in enumerate(pasted) if not is_value), 0)
    order = [term for term in terms[start:] if not term.fits("stop|filler:plain")]
    values = terms[:start]
    uses = (
        order[:1] and order[0].key in ("use", "set") and order[-1].fits("field|verb:scale|verb:put")
    )
    if start > 2 and uses and any(term.fits("link:as|link:for") for term in order):
        between = [
            t for t in order[1:-1] if not t.fits("link:as|link:for|ref:it|ref:its|keyword:new")
        ]
        return (
            terms
            if between
            else [
                order[0].retagged("verb", "set"),
                order[-1],
                Term("link", "to"),
                *(t for t in values if t.key != ":"),
            ]
        )
    points = len(order) == 3 and order[0].fits("verb:move|verb:put") and order[1].fits("ref|name")
    if start < 3 or not points or order[2].key not in ("here", "there"):
        return terms
    return [*order[:2], Term("link", "to"), *values]


def _states_a_value(told: list[Term]) -> bool:
    words = [term for term in told if not term.fits("keyword:current|link:at|sign")]
    return [term.tag for term in words[1:]] == ["mood", "num"] and words[1].key == "is"


def _with_setting_named(terms: list[Term]) -> list[Term]:
    """In "the scale is wrong, reset it", "it" is the scale."""
    end = next((i for i, term in enumerate(terms) if term.fits("stop|mood:so")), 0)
    start = end + 1 + at(terms, end + 1).fits("want|mood:so")
    verb, told = at(terms, start), terms[:end]
    settings = [term for term in told if term.fits(_SETTINGS) or term.key == "scale"]
    if len(settings) != 1 or at(terms, start + 1).key != "it":
        return terms
    setting = settings[0].retagged("field", "scale") if settings[0].tag == "verb" else settings[0]
    sets = verb.fits("verb:set|verb:make|verb:reset|verb:increase|verb:decrease")
    sets |= setting.fits(_DIALS) and verb.fits("verb:move|verb:raise|verb:lower|verb:turn")
    complains = any(term.fits("remark|mood:too|link:off") for term in told)
    known = all(term in settings or term.fits(_IN_A_COMPLAINT) for term in told)
    if _states_a_value(told) and verb.fits("verb:set|verb:make|verb:reset"):
        complains = known = True  # "the yaw is 15, make it 45"
    valued = all(term.fits("link|num|sign|dir|stop|keyword:default") for term in terms[start + 2 :])
    if not (sets and complains and known and valued):
        return terms
    return [verb, setting, *terms[start + 2 :]]


def settle(terms: list[Term]) -> list[Term]:
    terms = without_opinions(without_fillers(_values_last(terms)))
    while terms and terms[0].fits("stop:comma"):  # what a greeting left behind
        del terms[0]
    terms = _with_setting_named(terms)
    if _is_polite_order(terms):
        terms[0] = terms[0].retagged("want", "polite")
    settled: list[Term] = []
    for i, term in enumerate(terms):
        sense = _SENSES[term.tag](terms, i) if term.tag in _SENSES else None
        settled += [term] if sense is None else sense
    return join_numbers(settled)
