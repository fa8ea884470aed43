"""Settles the words that have two senses, by their neighbours."""

from collections.abc import Callable
from dataclasses import replace

from planner.grammar.fillers import without_fillers
from planner.grammar.spelling import repair
from planner.grammar.terms import Term, at
from planner.grammar.triples import join_numbers

_AS_NOUN = {
    "scale": ("field", "scale"),
    "position": ("field", "location"),
    "place": ("field", "location"),
    "rot": ("field", "rotation"),
    "offset": ("keyword", "gap"),
    "space": ("keyword", "gap"),
    "point": ("field", "location"),
    "line": ("shape", "row"),
    "stack": ("keyword", "pile"),
    "pile": ("keyword", "pile"),
    "turn": ("field", "rotation"),
    "spin": ("field", "rotation"),
    "nudge": ("keyword", "gap"),
    **dict.fromkeys(("copy", "duplicate", "clone", "dupe"), ("keyword", "copies")),
}
_BEFORE_A_NOUN = (
    "a|ref:its|link:owns|link:with|link:of|mood:keep|mood:same|keyword:new|keyword:first"
)
_BEFORE_A_NOUN += "|mood:another|mood:more|frame|link:in|keyword:default|keyword:current|link:at"
_TAKES_A_FIELD = "verb:set|verb:reset|verb:make|verb:increase|verb:decrease|verb:match|verb:snap"
_TAKES_A_FIELD += (
    "|verb:put|verb:scale|verb:divide|verb:swap|verb:give|verb:bump|verb:add|verb:clear|verb:create"
)
_NAMING = "name|noun|class|text|word|extreme"
_CALLS_OFF = ("dont bother", "cancel", "abort", "disregard")
_ENDS = "nothing|stop|mood:asks"

Sense = Callable[[list[Term], int], list[Term] | None]


def _clause_before(terms: list[Term], i: int) -> list[Term]:
    start = i
    while start and i - start < 12 and not terms[start - 1].fits("stop|correct"):
        start -= 1
    return terms[start:i]


def _verb(terms: list[Term], i: int) -> list[Term] | None:
    term, before, after = terms[i], at(terms, i - 1), at(terms, i + 1)
    earlier = _clause_before(terms, i)
    has_object = after.fits("ref|name") or after.definite
    if (
        term.key == "lower"
        and not has_object
        and (before.fits("num|mood:bit") or any(t.fits("verb|want:be") for t in earlier))
    ):
        return [term.retagged("dir", "-z")]
    if (key := repair(term.key)) in _AS_NOUN:
        setter = any(t.fits(_TAKES_A_FIELD) for t in earlier) and not has_object
        counted = any(t.fits("num") for t in earlier)
        is_noun = (
            term.definite
            or (before.fits("link:to") and after.fits("num") and term.key == "scale")
            or before.fits(_BEFORE_A_NOUN)
            or after.fits("link:eq|link:of|want:be")
        )
        if before.fits("num|ref:all|axis") and not has_object:
            is_noun |= before.fits("ref|axis") or _AS_NOUN[key][0] == "keyword"
            is_noun |= (
                before.fits("num:deg") and len(earlier) < 5 and after.fits("spin|dir|" + _ENDS)
            )
        if is_noun or (setter and (not counted or after.fits(f"link:to|{_ENDS}"))):
            return [term.retagged(*_AS_NOUN[key])]
    made = (
        term.key in ("make", "have")
        and after.fits("ref|name|noun")
        and at(terms, i + 2).key in ("go", "come", "move", "rotate", "turn")
    )
    if made or (term.key in ("go", "come", "get") and after.fits("verb") and not after.form):
        return []
    if term.key == "go" and before.fits("want:wish") and after.fits(_ENDS):  # "it has to go"
        return [term.retagged("verb", "delete")]
    if term.key == "round" and any(t.fits("verb:turn|verb:flip|verb:swap") for t in earlier):
        return [term.retagged("link", "around")]
    return None


def _ref(terms: list[Term], i: int) -> list[Term] | None:
    term, after = terms[i], at(terms, i + 1)
    owned = after.fits(f"field|axis|angle|frame|keyword|{_NAMING}") or after.key in _AS_NOUN
    if term.value != "its":
        return None
    # "Its scale to 2" asks for something; "it's up 50" and "its scale 2" only say how it is.
    asks = any(t.fits("want|link:to|link:by|mood:be|mood:stays") for t in terms[i : i + 5])
    states = at(terms, i - 1).fits("nothing|stop:end") and (after.fits("dir") or not asks)
    if states or term.key in ("theyre", "hes", "shes") or not (owned or after.fits("dir")):
        pronoun = "them" if term.key.startswith("the") else "it"
        return [replace(term, value=pronoun, text=pronoun), Term("mood", "be")]
    return None


def _stop(terms: list[Term], i: int) -> list[Term] | None:
    term, before, after = terms[i], at(terms, i - 1), at(terms, i + 1)
    if (
        term.fits("stop:and|stop:comma")
        and before.fits("axis|angle|field")
        and after.fits("axis|angle|field")
    ):
        limited = any(t.fits("mood:keep|mood:not") for t in _clause_before(terms, i))
        if limited and at(terms, i + 2).fits(f"{_ENDS}|mood|field|link:as"):  # "keep X and Z"
            return [term.retagged("mood", "or")]
    if term.key == "then" and after.fits("mood:too|mood:also"):
        return [term.retagged("hedge", "time")]
    if term.key == "but" and after.fits(_NAMING):
        everyone = any(t.fits("ref:all|ref:everything") for t in terms[max(i - 3, 0) : i])
        if (everyone and before.fits("ref|noun|anything")) or at(terms, i + 2).fits(_ENDS):
            return [term.retagged("mood", "except")]
    return None


def _correction(terms: list[Term], i: int) -> list[Term] | None:
    term, after = terms[i], at(terms, i + 1)
    # "No delete it" is a negation in many speakers' English; "no, delete it" is a correction.
    opens = at(terms, i - 1).fits("nothing|stop|want") or at(terms, i + 2).fits(_ENDS)
    if (
        term.key == "no"
        and after.fits("verb|keyword:tag")
        and after.value not in ("undo", "make")
        and opens
    ):
        return [term.retagged("mood", "not")]
    # "Don't bother tagging these" and "cancel delete" call off the edit that they name.
    calls_off = term.key in _CALLS_OFF and after.fits("verb|keyword:tag|keyword:prefix")
    opening = i == 0 and term.value == "hard" and not term.key.startswith(("no", "nah", "wait"))
    new_order = after.fits("verb|keyword:tag") and at(terms, i + 2).fits("ref|name")
    new_order |= after.fits(f"{_ENDS}|verb:undo|correct")
    if (
        calls_off
        or (opening and not new_order)
        or (term.value == "hard" and (after.form == "ing" or after.key == "tagging"))
    ):
        return [term.retagged("mood", "not")]
    if term.key == "no" and (after.fits("field|angle|feature") or after.form == "ing"):
        return [term.retagged("mood", "not")]
    return None


def _direction(terms: list[Term], i: int) -> list[Term] | None:
    term, after = terms[i], at(terms, i + 1)
    if term.key == "back" and after.fits("ref") and at(terms, i + 2).key == "up":  # "back it up"
        terms[i + 2] = term
        return [term.retagged("verb", "move")]
    if term.key == "right" and i == 0 and after.fits("stop|verb|want|mood:so"):
        return []
    return None


def _takes_outcome(terms: list[Term], i: int) -> bool:
    """In "raise it so that Z is 180" or "so it is 25% taller", what follows "so" is the amount."""
    if any(t.fits("num") for t in terms[:i]) or not at(terms, i - 1).fits(
        f"ref|axis|verb|{_NAMING}"
    ):
        return False
    j = i + 1 + at(terms, i + 1).fits("ref:its")
    subject = at(terms, j)
    if at(terms, j + 1).key not in ("is", "are") or not at(terms, j + 2).fits("num|sign"):
        return False
    if subject.fits("axis|angle") or subject.key == "scale":
        terms[j] = subject.retagged("field", "scale") if subject.tag == "verb" else subject
        terms[j + 1] = terms[j + 1].retagged("link", "to")
        return True
    compared = at(terms, j + 3).fits("degree|link:as") and at(terms, j + 2).fits("num:%|num:x")
    if compared and subject.key in ("it", "they"):
        del terms[j : j + 2]
        return True
    return False


def _mood(terms: list[Term], i: int) -> list[Term] | None:
    term, after = terms[i], at(terms, i + 1)
    if term.key == "same" and term.definite and at(terms, i - 1).fits("verb:delete|verb:move"):
        return [Term("ref", "it", "it")] if after.fits(f"{_ENDS}|dir|num") else None
    if term.value == "so" and _takes_outcome(terms, i):
        return []
    if term.key == "so" and after.fits("verb|want|keyword:tag|keyword:prefix"):
        return [term.retagged("stop", "then")]
    if term.key == "too" and after.fits("num") and at(terms, i - 1).fits("field|axis|angle"):
        return [term.retagged("link", "to")]
    if term.value == "too" and at(terms, i - 1).fits(f"ref|{_NAMING}|literal|num|dir"):
        return [term.retagged("mood", "also")] if after.fits(_ENDS) else None
    return None


def _want(terms: list[Term], i: int) -> list[Term] | None:
    term, before, after = terms[i], at(terms, i - 1), at(terms, i + 1)
    if term.key == "wants" and before.fits("word|name|speaker") and not after.fits("verb|num"):
        return [term.retagged("hedge", "report")]
    return None


def _field(terms: list[Term], i: int) -> list[Term] | None:
    term = terms[i]
    dresses = any(t.fits("verb:give|verb:replace|verb:swap|verb:set") for t in terms)
    if term.value == "mesh" and term.key.endswith("meshes") and not dresses:
        return [replace(term, tag="class", value="StaticMeshActor", form="plural")]
    return None


def _keyword(terms: list[Term], i: int) -> list[Term] | None:
    term, after = terms[i], at(terms, i + 1)
    if term.key == "first" and (after.fits("verb|stop|keyword:tag") and not term.definite):
        return []
    return None


def _axis(terms: list[Term], i: int) -> list[Term] | None:
    """ "x3" beside a word for size is a multiple."""
    term, after = terms[i], at(terms, i + 1)
    sized = at(terms, i + 2).fits("field:scale|degree") or (
        i > 1 and terms[i - 1].key in ("it", "this") and terms[i - 2].fits("verb:scale")
    )
    copied = any(t.fits("verb:copy") for t in terms[max(i - 2, 0) : i]) and 1 < after.number <= 10
    if term.key == "x" and after.fits("num:bare") and (sized or copied):
        terms[i + 1] = after.retagged("num", "x")
        return []
    return None


def _link(terms: list[Term], i: int) -> list[Term] | None:
    term, before, after = terms[i], at(terms, i - 1), at(terms, i + 1)
    valued = before.fits("axis|angle|field|keyword") or before.key in _AS_NOUN
    if term.key == "s" and after.fits("mood:bit|mood:too|remark"):
        return [term.retagged("mood", "be")]
    if term.key == "equal" and not after.fits("num|sign|link:to"):
        return [term.retagged("keyword", "even")]
    if term.key == ":" and not valued and not after.fits("literal"):
        return [term.retagged("stop", "comma")]
    if term.key == "to" and after.fits("verb") and (i == 0 or before.fits("want")):
        return []  # "please to remove", "must to go"
    return None


def _number(terms: list[Term], i: int) -> list[Term] | None:
    shorthand = {"4": "for", "2": "to"}.get(terms[i].key)  # "same 4 this one"
    if (
        shorthand
        and at(terms, i - 1).fits("mood:same|mood:again")
        and at(terms, i + 1).fits(f"ref|{_NAMING}")
    ):
        return [terms[i].retagged("link", shorthand)]
    if terms[i].key == "zero" and at(terms, i - 1).fits("nothing|stop|want"):
        following = at(terms, i + 1)
        if following.fits("ref:its|angle|field|axis") or following.definite:
            return [terms[i].retagged("verb", "reset")]
    return None


def _slash(terms: list[Term], i: int) -> list[Term] | None:
    between_edits = terms[i].key in ("/", "|") and not at(terms, i + 1).fits("num|sign")
    return [terms[i].retagged("stop", "comma")] if between_edits else None


def _praise(terms: list[Term], i: int) -> list[Term] | None:
    """Beside an order it is courtesy. In "it looks good up 50" it is all that is said."""
    before, after = at(terms, i - 1), at(terms, i + 1)
    opens = before.fits("nothing|stop|praise") and not any(t.fits("num") for t in terms[:i])
    if opens and after.fits(f"{_ENDS}|verb|want|praise|mood|keyword:tag"):
        return []
    ordered = any(term.fits("verb|keyword:tag") for term in terms)
    return [] if ordered and after.fits(_ENDS) and not before.fits("ref|mood:be") else None


def _shape(terms: list[Term], i: int) -> list[Term] | None:
    is_pillar = terms[i].key == "columns" and terms[i].definite
    return [replace(terms[i], tag="noun", value="", form="plural")] if is_pillar else None


def _degree(terms: list[Term], i: int) -> list[Term] | None:
    is_way = terms[i].value[1:] == "z" and at(terms, i - 1).key == "more"  # "more low"
    return [terms[i].retagged("dir", terms[i].value)] if is_way else None


def _where(terms: list[Term], i: int) -> list[Term] | None:
    """ "Put it where the table is" asks nothing."""
    placing = any(
        t.fits("verb:put|verb:move|verb:add|verb:create") for t in _clause_before(terms, i)
    )
    end = next((j for j in range(i + 2, i + 4) if at(terms, j).key == "is"), None)
    if terms[i].key == "why" and terms[i].definite:  # dictation's "the Y"
        return [terms[i].retagged("axis", "y")]
    if (
        terms[i].key != "where"
        or not placing
        or end is None
        or any(t.fits("ask") for t in terms[:i])
    ):
        return None
    terms[end] = Term("link", "of")
    lead = [] if at(terms, i - 1).fits("link:to|link:at") else [Term("link", "at")]
    return [*lead, terms[i].retagged("field", "location"), Term("link", "of")]


def _level(terms: list[Term], i: int) -> list[Term] | None:
    opens = at(terms, i - 1).fits("nothing|stop|want") and not terms[i].definite
    if opens and at(terms, i + 1).fits("ref") and terms[i].key == "level":
        return [terms[i].retagged("verb", "align"), Term("axis", "z")]
    return [terms[i].retagged("verb", "set")] if opens and at(terms, i + 1).fits("angle") else None


def _sign(terms: list[Term], i: int) -> list[Term] | None:
    if terms[i].value == "+" and at(terms, i + 1).fits("verb|angle|dir|keyword:tag|field|noun"):
        return [terms[i].retagged("stop", "and")]
    if terms[i].key == "minus" and at(terms, i + 1).fits(_NAMING):
        return [terms[i].retagged("mood", "except")]
    return None


_SENSES: dict[str, Sense] = {
    "verb": _verb,
    "ref": _ref,
    "stop": _stop,
    "correct": _correction,
    "dir": _direction,
    "mood": _mood,
    "want": _want,
    "field": _field,
    "sign": _sign,
    "link": _link,
    "num": _number,
    "level": _level,
    "shape": _shape,
    "degree": _degree,
    "ask": _where,
    "praise": _praise,
    "word": _slash,
    "keyword": _keyword,
    "axis": _axis,
}


def _is_polite_order(terms: list[Term]) -> bool:
    """ "Can this come up by 20?" asks for it to."""
    comes = any(t.key == "come" and at(terms, i + 1).fits("dir") for i, t in enumerate(terms[:4]))
    return comes and terms[0].key in ("can", "could")


def settle(terms: list[Term]) -> list[Term]:
    terms = without_fillers(terms)
    if _is_polite_order(terms):
        terms[0] = terms[0].retagged("want", "polite")
    settled: list[Term] = []
    for i, term in enumerate(terms):
        sense = _SENSES[term.tag](terms, i) if term.tag in _SENSES else None
        settled += [term] if sense is None else sense
    return join_numbers(settled)
