"""Tells a request from a question, a condition, a report or a memory. Only a request edits."""

from collections.abc import Sequence

from planner.grammar.terms import Term, at

_REPLIES = {
    "condition": "That depends on a condition, so I changed nothing.",
    "doubt": "That sounds undecided, so I changed nothing.",
    "time": "That is not about now, so I changed nothing.",
    "report": "That reports what someone said, so I changed nothing.",
    "past": "That describes an edit rather than asking for one, so I changed nothing.",
}
_PAST_FORMS = frozenset({"tagged", "prefixed", "doubled", "halved", "tripled"})


def _openers(terms: Sequence[Term]) -> list[int]:
    return [i for i in range(len(terms)) if at(terms, i - 1).fits("nothing|stop|correct|mood:asks")]


def _asks_what_is_possible(terms: Sequence[Term]) -> bool:
    """ "Can you delete actors?" is about us; "can you delete these?" is about the level."""
    if any(
        term.key in ("things", "actors", "objects", "stuff") and not term.definite for term in terms
    ):
        return True
    words = [term for term in terms if not term.fits("want|mood:asks|stop")]
    possible = any("possible" in term.key for term in terms if term.tag == "want")
    asked = any(term.fits("mood:asks") for term in terms)
    if not asked or not words or not words[0].fits("verb:delete|verb:copy|verb:hide"):
        return False
    return len(words) == 1 or (possible and words[0].value == "delete")


def is_question(terms: Sequence[Term]) -> bool:
    for i in _openers(terms):
        term = terms[i]
        opens_with_be = term.key in ("is", "are", "was", "isnt", "arent", "doesnt")
        if term.fits("ask") or (opens_with_be and at(terms, i + 1).fits("actor|remark")):
            return True
    if any(term.fits("ask:wh") for term in terms):
        return True
    polite = any(term.fits("want:polite|want:mind") or term.key == "please" for term in terms)
    if polite and _asks_what_is_possible(terms):
        return True
    return not polite and any(term.fits("mood:asks") for term in terms)


def _is_described(terms: Sequence[Term], i: int) -> bool:
    """ "I want it moved" asks for an edit; "moved it" and "it was moved" do not."""
    term, before = terms[i], terms[:i]
    if term.key in ("put", "set") and at(terms, i - 1).key in ("that", "this", "it"):
        return at(terms, i + 1).fits("actor")  # "that put it 30 up"
    if term.key in ("moves", "lives") and at(terms, i - 1).key == "it":
        return True
    if term.form == "ing" or term.key == "tagging":
        return not any(t.fits("want|verb|mood:not|keyword:copies|mood:keep") for t in before)
    if term.form != "past" and term.key not in _PAST_FORMS:
        return False
    wanted = any(t.fits("want|keyword:copies") or (t.fits("verb") and not t.form) for t in before)
    has_object = at(terms, i + 1).fits("actor")
    return has_object or not wanted or at(terms, i - 1).fits("speaker|mood:be")


def objection(terms: Sequence[Term]) -> str | None:
    """Why the terms are not a request to act now, if they are not."""
    reason = next((term.value for term in terms if term.tag == "hedge"), None)
    if reason is None and any(_is_described(terms, i) for i in range(len(terms))):
        reason = "past"
    return f"{_REPLIES[reason]} To have it done, ask for it directly." if reason else None
