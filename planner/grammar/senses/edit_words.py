"""Words for edits that have a second sense: "the scale", "level them", "back it up"."""

from dataclasses import replace
from itertools import pairwise

from planner.grammar.senses.base import AS_NOUN, ENDS, NAMING, Sense, clause_before
from planner.grammar.spelling import repair
from planner.grammar.terms import Term, at

_BEFORE_A_NOUN = (
    "a|ref:its|link:owns|link:with|link:of|mood:keep|mood:same|keyword:new|keyword:first"
)
_BEFORE_A_NOUN += "|mood:another|mood:more|frame|link:in|keyword:default|keyword:current|link:at"
_TAKES_A_FIELD = "verb:set|verb:reset|verb:make|verb:increase|verb:decrease|verb:match|verb:snap"
_TAKES_A_FIELD += (
    "|verb:put|verb:scale|verb:divide|verb:swap|verb:give|verb:bump|verb:add|verb:clear|verb:create"
)
_MULTIPLIED = "verb:scale|verb:grow|field:scale|field:intensity|field:density|mood:again"


def _only_describes(terms: list[Term], i: int) -> bool:
    """As in "spawn feels cramped" and "so it doesn't look plopped on"."""
    if terms[i].key == "spawn":
        return at(terms, i + 1).fits("mood:be")
    if at(terms, i - 1).key == "too" and at(terms, i - 2).fits("mood:be"):
        return at(terms, i + 1).fits(ENDS)  # "they look too tidy"
    looks = terms[i].form == "past" and at(terms, i - 1).key in ("look", "feel")
    return looks and at(terms, i - 2).key in ("doesnt", "dont", "not")


def _is_also_reset(terms: list[Term], i: int) -> bool:
    """As in "reset rotation and scale"."""
    if not at(terms, i - 1).fits("stop:and|stop:comma"):
        return False
    earlier = terms[max(i - 10, 0) : i]
    resets = any(term.fits("verb:reset") for term in earlier)
    resets &= not any(term.fits("mood|correct") for term in earlier)
    listed = at(terms, i - 2).fits("field|angle|stop") or at(terms, i - 2).key in AS_NOUN
    valued = any(term.fits("num") for term in terms[max(i - 10, 0) : i + 4])
    return resets and listed and not valued and at(terms, i + 1).fits(f"{ENDS}|link:on|link:for")


def _verb(terms: list[Term], i: int) -> list[Term] | None:
    term, before, after = terms[i], at(terms, i - 1), at(terms, i + 1)
    earlier = clause_before(terms, i)
    has_object = after.fits("ref|name") or after.definite
    if _only_describes(terms, i):
        return [term.retagged("word", term.key)]
    if (
        term.key == "lower"
        and not term.definite
        and not has_object
        and (before.fits("num|mood:bit") or any(t.fits("verb|want:be") for t in earlier))
    ):
        return [term.retagged("dir", "-z")]
    if (key := repair(term.key)) in AS_NOUN:
        setter = any(t.fits(_TAKES_A_FIELD) for t in earlier) and not has_object
        counted = any(t.fits("num") for t in earlier)
        is_noun = (
            term.definite
            or (before.fits("link:to") and after.fits("num") and term.key == "scale")
            or (
                before.fits("link:on|stop:comma")
                and after.fits("num|sign")
                and term.key == "position"
            )
            or before.fits(_BEFORE_A_NOUN)
            or (before.fits("spin") and at(terms, i - 2).fits("num:deg") and after.fits(ENDS))
            or after.fits("link:eq|link:of|want:be")
            or _is_also_reset(terms, i)
        )
        if before.fits("num|ref:all|axis") and not has_object:
            is_noun |= before.fits("ref|axis") or AS_NOUN[key][0] == "keyword"
            is_noun |= (
                before.fits("num:deg") and len(earlier) < 5 and after.fits("spin|dir|" + ENDS)
            )
        if is_noun or (setter and (not counted or after.fits(f"link:to|{ENDS}"))):
            return [term.retagged(*AS_NOUN[key])]
    if term.key == "pivot" and before.fits("link:owns|noun|name") and after.fits(ENDS):
        return []  # distances run from the pivot anyway
    return _helping_verb(terms, i)


def _helping_verb(terms: list[Term], i: int) -> list[Term] | None:
    """A verb that only leads to another word: "make it go up", "line them up", "turn it round"."""
    term, before, after = terms[i], at(terms, i - 1), at(terms, i + 1)
    earlier = clause_before(terms, i)
    made = (
        term.key in ("make", "have")
        and after.fits("ref|name|noun")
        and at(terms, i + 2 + (at(terms, i + 2).key == "also")).key
        in ("go", "come", "move", "rotate", "turn")
    )
    if (
        term.key in ("get", "have")
        and after.fits("ref|name|noun")
        and at(terms, i + 2).form == "past"
    ):
        return [term.retagged("want", "wish")] if before.fits("nothing|stop|want") else None
    if term.key == "go" and after.fits("visible"):
        return [term.retagged("verb", "make")]
    if term.key == "line" and after.fits("ref|name|noun") and at(terms, i + 2).key == "up":
        del terms[i + 2]
        return None
    if (
        made
        or (term.key in ("go", "come", "get") and after.fits("verb") and not after.form)
        or (term.key == "make" and after.key in ("move", "rotate", "delete", "duplicate"))
    ):
        return []
    if term.key == "go" and before.fits("want:wish") and after.fits(ENDS):  # "it has to go"
        return [term.retagged("verb", "delete")]
    if term.key == "round" and (
        any(t.fits("verb:turn|verb:flip|verb:swap") for t in earlier)
        or (earlier and after.fits("num:deg|keyword:origin"))
        or any(t.fits("shape:ring") for t in earlier)
    ):
        return [term.retagged("link", "around")]
    return None


def _direction(terms: list[Term], i: int) -> list[Term] | None:
    term, after = terms[i], at(terms, i + 1)
    if term.definite and (after.key == "one" or at(terms, i - 1).fits("verb")):
        return [term.retagged("doubtful")]  # "the left one" picks an actor by where it is
    if term.key == "back" and after.fits("ref") and at(terms, i + 2).key == "up":  # "back it up"
        terms[i + 2] = term
        return [term.retagged("verb", "move")]
    if term.key == "right" and i == 0 and after.fits("stop|verb|want|mood:so"):
        return []
    return None


def _field(terms: list[Term], i: int) -> list[Term] | None:
    term = terms[i]
    dresses = any(t.fits("verb:give|verb:replace|verb:swap|verb:set") for t in terms)
    if term.value == "mesh" and term.key.endswith("meshes") and not dresses:
        return [replace(term, tag="class", value="StaticMeshActor", form="plural")]
    return None


def _keyword(terms: list[Term], i: int) -> list[Term] | None:
    term, after = terms[i], at(terms, i + 1)
    if (
        term.key == "new"
        and at(terms, i - 1).fits("nothing|stop|ref:its")
        and (after.fits("field|angle|axis") or after.key in ("position", "scale"))
    ):
        return [term.retagged("verb", "set")]  # "new position: 0, 0, 100"
    if (
        term.key == "origin"
        and after.fits("link:at|link:eq")
        and at(terms, i - 1).fits("stop|link:with")
    ):
        return [term.retagged("keyword", "first")]  # a grid's "origin at 0, 0, 0"
    uncopied = term.key == "original" and any(
        a.key in ("no", "dont") and b.fits("verb:copy|keyword:copies")
        for a, b in pairwise(terms[:i])
    )
    if uncopied and at(terms, i - 1).fits("verb"):
        return [Term("ref", "it", "it")]  # "no copies, move the original"
    if term.key == "corner" and (
        at(terms, i - 1).fits("word|ref") and not after.fits("link:at|num")
    ):
        return [term.retagged("word", term.key)]
    if term.key == "first" and (after.fits("verb|stop|keyword:tag") and not term.definite):
        return []
    return None


def _multiplies(terms: list[Term], i: int) -> bool:
    """As in "scale x3" and "again x2", but not "scale X3", "scale x 3" or "scale x3 y2"."""
    if terms[i].text != "x" or not terms[i].runs_on or not at(terms, i + 2).fits(ENDS):
        return False
    if (typed := terms[i].typed) and "only" in typed.prompt.lower():
        return False
    earlier = clause_before(terms, i)
    lone = not at(terms, i + 3).fits("axis") and not at(terms, i - 3).fits("axis")
    plain = all(t.fits(f"{_MULTIPLIED}|ref|name|noun|class|want|link:by") for t in earlier)
    fog = at(terms, i - 1).key == "fog" and at(terms, i + 1).number <= 10
    return lone and plain and (fog or any(t.fits(_MULTIPLIED) for t in earlier))


def _axis(terms: list[Term], i: int) -> list[Term] | None:
    """ "x3" beside a word for size is a multiple."""
    term, after = terms[i], at(terms, i + 1)
    sized = at(terms, i + 2).fits("field:scale|degree") or (
        i > 1 and terms[i - 1].key in ("it", "this") and terms[i - 2].fits("verb:scale")
    )
    sized |= at(terms, i - 1).key == "size" and at(terms, i + 2).fits(ENDS)
    copied = any(t.fits("verb:copy") for t in terms[max(i - 2, 0) : i]) and 1 < after.number <= 10
    if term.key == "x" and after.fits("num:bare") and (sized or copied or _multiplies(terms, i)):
        terms[i + 1] = after.retagged("num", "x")
        return []
    return None


def _is_along_x(terms: list[Term], i: int) -> bool:
    """ "+50x" is a distance, like "+50y". Only a small number could be a multiple."""
    term = terms[i]
    if term.value != "x" or term.number < 10 or not term.key.endswith("x"):
        return False
    plain = all(t.fits("name|noun|ref|sign|verb:move") for t in clause_before(terms, i))
    return at(terms, i - 1).fits("sign") and plain and at(terms, i + 1).fits(ENDS)


def _number(terms: list[Term], i: int) -> list[Term] | None:
    shorthand = {"4": "for", "2": "to"}.get(terms[i].key)  # "same 4 this one"
    if (
        shorthand
        and at(terms, i - 1).fits("mood:same|mood:again")
        and at(terms, i + 1).fits(f"ref|{NAMING}")
    ):
        return [terms[i].retagged("link", shorthand)]
    if _is_along_x(terms, i):
        return [terms[i].retagged("num", "bare"), Term("axis", "x", "x")]
    overshoot = at(terms, i + 1).fits("mood:too") and at(terms, i + 2).fits("mood:far")
    last = max(j for j, term in enumerate(terms) if not term.fits("stop")) if overshoot else 0
    if overshoot and terms[last].key == "back" and sum(term.tag == "num" for term in terms) == 1:
        terms.insert(last + 1, terms[i])  # "that's 60 too much, ease it back"
        return []
    alone = at(terms, i + 1).fits("ref:it|ref:them") and at(terms, i + 2).fits("link:in")
    if terms[i].is_factor and alone and at(terms, i + 3).key == "scale":
        terms[i + 3] = terms[i + 3].retagged("field", "scale")  # "double it in scale"
    if (
        terms[i].key == "2"
        and at(terms, i - 1).fits("want")
        and at(terms, i + 1).key in ("go", "be", "move", "come")
    ):
        return []  # "needs 2 go down"
    if terms[i].key == "zero" and at(terms, i - 1).fits("nothing|stop|want"):
        following = at(terms, i + 1)
        if following.fits("ref:its|angle|field|axis") or following.definite:
            return [terms[i].retagged("verb", "reset")]
    return None


def _visible(terms: list[Term], i: int) -> list[Term] | None:
    moves = terms[i].key == "back on" and at(terms, i + 1).fits("axis|sign")
    return [Term("dir", "-x", "back"), Term("link", "on", "on")] if moves else None


def _heading(terms: list[Term], i: int) -> list[Term] | None:
    gridded = any(t.fits("shape:grid|shape:rows|shape:columns") for t in clause_before(terms, i))
    if terms[i].key == "pitch" and at(terms, i - 1).fits("num" if gridded else "num:cm"):
        return [terms[i].retagged("keyword", "gap")]
    runs = terms[i].key == "heading" and (
        at(terms, i - 1).fits("keyword:gap")
        or at(terms, i + 1).fits("dir")
        or (at(terms, i + 1).fits("sign") and at(terms, i + 2).fits("axis"))
    )
    return [terms[i].retagged("link", "going")] if runs else None


def _extreme(terms: list[Term], i: int) -> list[Term] | None:
    """ "Max scale 2" states a bound, and picks no actor."""
    bounds = terms[i].key in ("max", "min", "maximum", "minimum") and not terms[i].definite
    return [terms[i].retagged("doubtful")] if bounds and not at(terms, i - 1).fits("link") else None


def _shape(terms: list[Term], i: int) -> list[Term] | None:
    is_pillar = terms[i].key == "columns" and terms[i].definite
    return [replace(terms[i], tag="noun", value="", form="plural")] if is_pillar else None


def _degree(terms: list[Term], i: int) -> list[Term] | None:
    if terms[i].key == "deep" and at(terms, i - 1).fits("mood:too"):
        sunk = any(term.key in ("sunk", "sunken", "buried", "sits", "sitting") for term in terms)
        return [terms[i].retagged("degree", "-z")] if sunk else None
    is_way = terms[i].value[1:] == "z" and at(terms, i - 1).key == "more"  # "more low"
    return [terms[i].retagged("dir", terms[i].value)] if is_way else None


def _level(terms: list[Term], i: int) -> list[Term] | None:
    opens = at(terms, i - 1).fits("nothing|stop|want") and not terms[i].definite
    if opens and at(terms, i + 1).fits("ref") and terms[i].key == "level":
        return [terms[i].retagged("verb", "align"), Term("axis", "z")]
    return [terms[i].retagged("verb", "set")] if opens and at(terms, i + 1).fits("angle") else None


def _noun(terms: list[Term], i: int) -> list[Term] | None:
    """Straight before a pronoun, a prop's name is a verb: "flag it", "box these"."""
    term, after = terms[i], at(terms, i + 1)
    owns = (
        term.form == "plural" and term.definite and after.fits("axis|field:height|field:location")
    )
    if (
        owns
        and at(terms, i - 1).fits("link:to|link:with|link:as|link:at")
        and at(terms, i + 2).fits(ENDS)
    ):
        return [
            replace(term, form="", text=term.text[:-1]),
            Term("link", "owns"),
        ]  # "the statues z"
    if (
        not at(terms, i - 1).fits("nothing|stop|want")
        or term.definite
        or not after.fits("ref:it|ref:them|ref:both")
    ):
        return None
    tags = term.key == "flag" and any(t.fits("keyword:tag") for t in terms)
    return [term.retagged("verb", "give") if tags else term.retagged("doubtful")]


SENSES: dict[str, Sense] = {
    "verb": _verb,
    "dir": _direction,
    "field": _field,
    "num": _number,
    "level": _level,
    "shape": _shape,
    "extreme": _extreme,
    "degree": _degree,
    "keyword": _keyword,
    "axis": _axis,
    "visible": _visible,
    "angle": _heading,
    "noun": _noun,
}
