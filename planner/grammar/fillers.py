"""Drops courtesy and filler, but not where the same word carries the meaning."""

from itertools import pairwise

from planner.grammar.terms import Term, at

_QUALIFIED = "field|axis|angle|sign|dir|num|link:of|link:to|link:by"  # "the value of X"
_ENDS_A_NAME = ("here", "comma", "period")
_NARROWED = {
    "occasion": "verb:hide|verb:show|verb:delete|visible",
    "group": "verb:turn|verb:tilt|verb:flip|angle|spin",
}
_CARRIES = "verb:move|verb:raise|verb:lower|verb:turn"
_ASSENTS = ("ok", "okay", "alright", "all right", "sure")
_SAME_IN_THE_PAST = ("set", "put", "cut", "reset", "spread")


def _is_object(terms: list[Term], i: int) -> bool:
    """As in "delete the plane", "kill me" and "show me the bench"."""
    term, before, after = terms[i], at(terms, i - 1), at(terms, i + 1)
    if not term.fits("filler:person|filler:noun") or term.key == "here":
        return before.fits("verb:delete") and term.key in ("here", "only") and after.fits("nothing")
    if before.fits("verb:show") or (before.fits("verb:delete|verb:hide") and not after.fits("ref")):
        return True
    if term.key == "side" and before.fits("ref:all|ref:both|ref:rest"):
        return True  # "a copy on each side"
    if term.key == "me" and before.fits(_CARRIES) and after.fits("dir|num|link:to|link:by"):
        return True  # "move me up 100" is about the viewport
    if term.key in ("value", "values", "amount", "direction", "axis", "axes"):
        return term.definite and before.fits("verb") and not after.fits(_QUALIFIED)
    return term.definite and not after.fits("noun|field")


def _is_unknown_place(terms: list[Term], i: int) -> bool:
    """As in "spawn a cube here", with no coordinates to say where that is."""
    return (
        terms[i].key == "here"
        and any(term.fits("verb:create|verb:add|verb:put|verb:drop") for term in terms)
        and any(term.fits("class|solid|noun|word|name") for term in terms)
        and not any(term.fits("ref|literal|keyword:origin") for term in terms)
        and sum(term.tag == "num" for term in terms) < 2
    )


def _tells_what_we_did(terms: list[Term], i: int) -> bool:
    """As in "you put it at 0, 0, 0"."""
    following = next((term for term in terms[i : i + 4] if term.tag != "filler"), terms[i])
    opens = at(terms, i - 1).fits("nothing|stop|correct")
    return terms[i].key in ("you", "u") and opens and following.key in _SAME_IN_THE_PAST


def _is_someone_else(terms: list[Term], i: int) -> bool:
    """As in "boss wants it up 50"."""
    wishes = at(terms, i + 1).key.split()[:1] in (["want"], ["wants"], ["needs"])
    return terms[i].fits("filler:person") and wishes


def _narrows(terms: list[Term], i: int) -> bool:
    """Whether it changes what this edit means: "hide it for the cutscene", "turn them together"."""
    edits = _NARROWED.get(terms[i].value)
    if edits:
        return any(term.fits(edits) for term in terms)
    alone = terms[i].key == "only" or (terms[i].key == "just" and at(terms, i - 1).fits("verb"))
    if alone and any(term.fits("verb:show|visible:yes") for term in terms):
        return True  # "show only the frame" hides the rest
    if terms[i].key == "like" and at(terms, i + 1).fits("literal"):
        return True  # "tag it like Bench"
    # In "tag it high value", the noun is part of the tag.
    return (
        terms[i].fits("filler:noun")
        and at(terms, i - 1).fits("literal")
        and terms[i].key not in _ENDS_A_NAME
    )


def _mends_a_number(terms: list[Term], i: int) -> bool:
    """As in "left sixty, er, sixty-five"."""
    if terms[i].key not in ("er", "erm", "uh", "um") or i < 2:
        return False
    around = [term.tag for term in terms[i - 2 : i + 3]]
    last = at(terms, i + 3).fits("nothing|stop:end")
    return (
        around == ["num", "stop", "filler", "stop", "num"]
        and last
        and sum(term.tag == "num" for term in terms) == 2
    )


def _is_tag_question(terms: list[Term], i: int) -> bool:
    """In "move it up 50, ok?", the order stands. "Scale 2 ok?" asks what we think."""
    tags = ("ok", "okay", "will ya", "would ya", "shall we")
    if not terms[i].fits("mood:asks") or at(terms, i - 1).key not in tags:
        return False
    openers = (term for j, term in enumerate(terms[:8]) if at(terms, j - 1).fits("nothing|stop"))
    ordered = any(term.fits("verb") or term.key == "lets" for term in openers)
    set_off = at(terms, i - 2).fits("stop") or " " in terms[i - 1].key
    has_object = any(a.fits("verb") and b.fits("ref|name") for a, b in pairwise(terms[:i]))
    deletes = any(term.fits("verb:delete") for term in terms)
    return ordered and (set_off or has_object) and not deletes


def _asks_leave(terms: list[Term], i: int) -> bool:
    """ "OK to delete this" is a question that has lost its mark."""
    return (
        terms[i].key in _ASSENTS and at(terms, i + 1).key == "to" and at(terms, i + 2).fits("verb")
    )


def without_fillers(terms: list[Term]) -> list[Term]:
    kept = []
    for i, term in enumerate(terms):
        if _is_tag_question(terms, i):
            continue
        if term.tag != "filler":
            kept.append(term)
        elif _is_object(terms, i) or _narrows(terms, i):
            kept.append(term.retagged("word", term.key))
        elif _mends_a_number(terms, i):
            kept.append(term.retagged("correct", "soft"))
        elif _is_unknown_place(terms, i):
            kept.append(term.retagged("keyword", "here"))
        elif _is_someone_else(terms, i):
            kept.append(term.retagged("hedge", "report"))
        elif _asks_leave(terms, i):
            kept.append(term.retagged("hedge", "doubt"))
        elif _tells_what_we_did(terms, i):
            kept.append(term.retagged("hedge", "past"))
    return kept
