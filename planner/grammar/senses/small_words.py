"""Words that hold a sentence together and have a second sense: "no", "so", "but", "its"."""

from dataclasses import replace

from planner.grammar.senses.base import AS_NOUN, ENDS, NAMING, Sense, clause_before
from planner.grammar.terms import Term, at

_TAKES_THE_SAME = "verb:delete|verb:move|verb:raise|verb:lower|verb:turn|verb:scale"
_OF_ITSELF = "verb:move|verb:turn|verb:raise|verb:drop|verb:swap|verb:grow|verb:shrink|verb:face"
_OUR_WISHES = ("i want", "i need", "id like", "i would like", "we want", "we need")
_OPENS_AN_EDIT = "verb|angle|dir|keyword:tag|keyword:folder|keyword:prefix|field|noun"
_PLACES = ("position", "point")
_CALLS_OFF = ("dont bother", "cancel", "abort", "disregard")


def _is_fine(terms: list[Term], i: int) -> bool:
    """In "the rotation is fine", it is to stay as it is."""
    subject = at(terms, i - 1)
    spared = subject.fits("name|noun") and any(t.fits("ref:rest") for t in terms[i : i + 8])
    return (
        (spared or subject.fits("field|axis|angle") or subject.key in ("position", "scale"))
        and at(terms, i).key in ("is", "are", "looks")
        and at(terms, i + 1).key in ("fine", "good", "correct", "perfect")
    )


def _ref(terms: list[Term], i: int) -> list[Term] | None:
    term, after = terms[i], at(terms, i + 1)
    owned = after.fits(f"field|axis|angle|frame|keyword|{NAMING}") or after.key in AS_NOUN
    if term.value == "one" and after.key == "time":  # "copy this one time"
        terms[i + 1] = Term("num", "x", "once", number=1.0)
        return [term.retagged("ref", "it")]
    if term.key == "this" and after.fits("num:bare") and at(terms, i + 2).form == "plural":
        return [term.retagged("ref", "them")]  # "this 4 crates"
    if term.key == "every" and after.fits("num:cm|num:bare") and after.number > 10:
        return [term.retagged("keyword", "gap")]
    if term.value != "its":
        return None
    # "Its scale to 2" asks for something; "it's up 50" and "its scale 2" only say how it is.
    asks = any(t.fits("want|link:to|link:by|mood:be|mood:stays") for t in terms[i : i + 5])
    states = at(terms, i - 1).fits("nothing|stop:end") and (after.fits("dir") or not asks)
    if states or term.key in ("theyre", "hes", "shes") or not (owned or after.fits("dir")):
        pronoun = "them" if term.key.startswith("the") else "it"
        return [replace(term, value=pronoun, text=pronoun), Term("mood", "be")]
    return None


def _is_property(term: Term) -> bool:
    return term.fits("axis|angle|field") or term.key in ("position", "scale")


def _stop(terms: list[Term], i: int) -> list[Term] | None:
    term, before, after = terms[i], at(terms, i - 1), at(terms, i + 1)
    if term.fits("stop:and|stop:comma") and _is_property(before) and _is_property(after):
        limited = any(t.fits("mood:keep|mood:not|mood:same") for t in clause_before(terms, i))
        limited |= at(terms, i + 2).fits("mood:stays|mood:unchanged") or _is_fine(terms, i + 2)
        if limited and at(terms, i + 2).fits(f"{ENDS}|mood|field|link:as"):  # "keep X and Z"
            if after.tag == "verb":
                terms[i + 1] = after.retagged(*AS_NOUN[after.key])
            return [term.retagged("mood", "or")]
    if term.key == "though" and after.fits(ENDS):
        return []
    if term.key == "also" and before.fits("ref|want|verb") and after.fits("verb"):
        return []  # "it should also turn"
    if term.key == "then" and after.fits("mood:too|mood:also"):
        return [term.retagged("hedge", "time")]
    if term.key == "but" and after.fits(NAMING):
        everyone = any(t.fits("ref:all|ref:everything") for t in terms[max(i - 3, 0) : i])
        if (everyone and before.fits("ref|noun|anything")) or at(terms, i + 2).fits(ENDS):
            return [term.retagged("mood", "except")]
    return None


def _correction(terms: list[Term], i: int) -> list[Term] | None:
    term, after = terms[i], at(terms, i + 1)
    # "No delete it" is a negation in many speakers' English; "no, delete it" is a correction.
    opens = at(terms, i - 1).fits("nothing|stop|want") or at(terms, i + 2).fits(ENDS)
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
    new_order |= after.fits(f"{ENDS}|verb:undo|correct")
    if (
        calls_off
        or (opening and not new_order)
        or (term.value == "hard" and (after.form == "ing" or after.key == "tagging"))
    ):
        return [term.retagged("mood", "not")]
    if term.key == "no" and (
        after.fits("field|angle|feature|keyword:copies") or after.form == "ing"
    ):
        return [term.retagged("mood", "not")]
    return None


def _takes_outcome(terms: list[Term], i: int) -> bool:
    """In "raise it so that Z is 180" or "so it is 25% taller", what follows "so" is the amount."""
    if any(t.fits("num") for t in terms[:i]) or not at(terms, i - 1).fits(
        f"ref|axis|verb|field|angle|{NAMING}"
    ):
        return False
    valued = at(terms, i - 1).fits("field:scale|field:rotation|field:location|angle|axis")
    if valued and at(terms, i + 1).key == "its" and at(terms, i + 2).fits("num|sign"):
        terms[i + 1] = terms[i + 1].retagged("link", "to")  # "change the yaw so it's 45"
        return True
    j = i + 1 + at(terms, i + 1).fits("ref:its")
    subject = at(terms, j)
    if at(terms, j + 1).key not in ("is", "are", "reads") or not at(terms, j + 2).fits("num|sign"):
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
    if term.key == "same" and term.definite and at(terms, i - 1).fits(_TAKES_THE_SAME):
        return [Term("ref", "it", "it")] if after.fits(f"{ENDS}|dir|num|link:by") else None
    opens = i == 0 and term.key == "so" and after.fits(f"{NAMING}|dir|angle")
    if opens or (term.value == "so" and _takes_outcome(terms, i)):
        return []
    if term.key in ("so", "hence", "therefore") and after.fits(
        "verb|want|keyword:tag|keyword:prefix"
    ):
        return [term.retagged("stop", "then")]
    if term.key == "too" and after.fits("num") and at(terms, i - 1).fits("field|axis|angle|verb"):
        return [term.retagged("link", "to")]
    amounted = at(terms, i - 1).fits("dir") and at(terms, i - 2).fits("num")  # "left too" may be 2
    if term.value == "too" and (amounted or at(terms, i - 1).fits(f"ref|{NAMING}|literal|num")):
        return [term.retagged("mood", "also")] if after.fits(ENDS) else None
    return _verdict(terms, i)


def _verdict(terms: list[Term], i: int) -> list[Term] | None:
    """Words that judge how things are: "is fine", "not enough", "keep tripping"."""
    term, after = terms[i], at(terms, i + 1)
    if _is_fine(terms, i):
        del terms[i + 1]
        if [t.key for t in terms[i + 1 : i + 3]] in (["so", "keep"], ["so", "leave"]):
            del terms[i + 1 : i + 3 + at(terms, i + 3).fits("ref:it")]
        return [term.retagged("mood", "stays")]
    if term.key == "not" and ({after.key, at(terms, i + 2).key} & {"enough", "quite"}):
        return [term.retagged("remark", "state")]
    if term.key == "skip" and at(terms, i - 1).fits("nothing") and after.fits("field|angle"):
        return [term.retagged("mood", "not")]
    amends = at(terms, i - 1).fits("num") and any(
        t.fits("correct") for t in terms[max(i - 4, 0) : i]
    )
    if amends and term.key == "is" and after.key in ("enough", "plenty", "better", "fine"):
        del terms[i + 1]  # "3, no, 2 is enough"
        return []
    wished = term.key == "sitting" and any(t.fits("want") for t in clause_before(terms, i))
    if wished and after.fits("link:at|num"):
        return []
    subject = at(terms, i - 1).fits("remark|speaker") or at(terms, i - 1).key in ("they", "people")
    if term.key == "keep" and subject and after.key.endswith("ing"):  # "players keep tripping"
        return [term.retagged("remark", "state")]
    if term.key == "as it is" and at(terms, i - 1).fits("degree"):  # "twice as big as it is"
        return [term.retagged("keyword", "current")]
    return None


def _want(terms: list[Term], i: int) -> list[Term] | None:
    term, before, after = terms[i], at(terms, i - 1), at(terms, i + 1)
    if term.key == "wants" and before.fits("word|name|speaker") and not after.fits("verb|num"):
        return [term.retagged("hedge", "report")]
    excepted = before.fits("stop:comma") and at(terms, i - 3).fits("mood:except")
    needs_it = term.key.endswith("need") and after.fits("ref:it|ref:one")
    if excepted and needs_it and at(terms, i + 2).fits(ENDS):
        del terms[i + 1]  # "except the bench, I need that one"
        return []
    opens = term.key.split()[0] in ("can", "could", "would") and term.value == "polite"
    if opens and i > 2 and after.fits("verb") and not before.fits("stop|want|correct|mood"):
        return [Term("stop", "comma", ","), term]  # dictation leaves out the stop before it
    return None


def _link(terms: list[Term], i: int) -> list[Term] | None:
    term, before, after = terms[i], at(terms, i - 1), at(terms, i + 1)
    valued = before.fits("axis|angle|field|keyword") or before.key in AS_NOUN
    if term.key == "s" and (after.fits("mood:bit|mood:too|remark") or after.key == "facing"):
        return [term.retagged("mood", "be")]
    ground = after.fits("keyword:ground") or (after.key == "floor" and not after.capital)
    sinks = any(t.fits("verb:lower|verb:move|verb:drop") for t in clause_before(terms, i))
    if term.key == "into" and before.fits("num") and ground and sinks:  # "15 into the ground"
        del terms[i + 1]
        return [term.retagged("dir", "-z")]
    if term.key == "equal" and not after.fits("num|sign|link:to"):
        return [term.retagged("keyword", "even")]
    if term.key == ":" and not valued and not after.fits("literal"):
        return [term.retagged("stop", "comma")]
    if term.key == "to" and before.key == "give" and after.fits(f"ref|{NAMING}"):
        return []
    first_typed = i == 0 and term.typed and not term.typed.prompt[: term.typed.start].strip()
    if term.key == "to" and after.fits("verb") and (before.key == "way" or first_typed):
        return [term.retagged("doubtful")]  # "way to rotate it 90" asks how
    if term.key == "to" and after.fits("verb") and (i == 0 or before.fits("want")):
        return []  # "please to remove", "must to go"
    return [] if _joins_a_wish(terms, i) else None


def _joins_a_wish(terms: list[Term], i: int) -> bool:
    """As in "I want these to turn 90". With an object, as in "to turn it", a person is to act."""
    verb, rest = at(terms, i + 1), at(terms, i + 2)
    state = verb.key in ("sit", "use")
    if terms[i].key != "to" or not (state or verb.fits(_OF_ITSELF)) or verb.key in _PLACES:
        return False
    wished = any(term.key in _OUR_WISHES for term in terms[max(i - 8, 0) : i])
    has_object = rest.fits("ref") or (rest.fits(NAMING) and not state)
    return wished and at(terms, i - 1).fits(f"ref|{NAMING}") and not has_object


def _speaker(terms: list[Term], i: int) -> list[Term] | None:
    """ "Sorry, I wanted left" corrects the last edit."""
    sorry = any(term.fits("correct") for term in terms[max(i - 2, 0) : i])
    if not (sorry and terms[i].key == "i" and at(terms, i + 1).key == "wanted"):
        return None
    if not all(term.fits("dir|spin|num|keyword:opposite|stop") for term in terms[i + 2 :]):
        return None
    del terms[i + 1]
    return [terms[i].retagged("correct", "meant")]


def _praise(terms: list[Term], i: int) -> list[Term] | None:
    """Beside an order it is courtesy. In "it looks good up 50" it is all that is said."""
    before, after = at(terms, i - 1), at(terms, i + 1)
    opens = before.fits("nothing|stop|praise") and not any(t.fits("num") for t in terms[:i])
    if after.fits("verb") and at(terms, i + 2).fits(ENDS) and after.value != "undo":
        return None  # "nice copy"
    if opens and after.fits(f"{ENDS}|verb|want|praise|mood|keyword:tag"):
        return []
    ordered = any(term.fits("verb|keyword:tag") for term in terms)
    set_off = before.fits("nothing|stop|praise|mood:asks")  # "rotate 90 works" is a verdict
    return [] if ordered and after.fits(ENDS) and set_off else None


def _article(terms: list[Term], i: int) -> list[Term] | None:
    """With nothing to introduce, "A" is a name: "not A or B"."""
    amount = at(terms, i + 1)
    turns = amount.fits("num:bare") and amount.number in (45, 90, 180, 270)
    if (
        turns
        and at(terms, i + 2).fits(f"{ENDS}|dir:+y|dir:-y|spin")
        and at(terms, i - 1).fits("ref")
    ):
        terms[i + 1] = amount.retagged("num", "deg")  # "give it a 90 to the left"
        return [terms[i].retagged("link", "by")]
    dangles = at(terms, i + 1).fits(f"{ENDS}|mood:or|mood:also|mood:too|mood:except|link|dir")
    return [terms[i].retagged("word", terms[i].key)] if dangles else None


def _feature(terms: list[Term], i: int) -> list[Term] | None:
    excepts = (
        terms[i].key == "save" and at(terms, i - 1).fits("ref") and at(terms, i + 1).fits(NAMING)
    )
    return [terms[i].retagged("mood", "except")] if excepts else None


def _where(terms: list[Term], i: int) -> list[Term] | None:
    """ "Put it where the table is" asks nothing."""
    placing = any(
        t.fits("verb:put|verb:move|verb:add|verb:create") for t in clause_before(terms, i)
    )
    end = next((j for j in range(i + 2, i + 4) if at(terms, j).key == "is"), None)
    if (
        terms[i].key == "shall"
        and at(terms, i - 1).fits(f"ref|{NAMING}")
        and at(terms, i + 1).fits("verb")
    ):
        return [terms[i].retagged("want", "wish")]
    if terms[i].key == "why" and terms[i].definite:  # dictation's "the Y"
        return [terms[i].retagged("axis", "y")]
    stacks = terms[i].key == "which" and any(
        term.fits("keyword:atop|verb:stack") for term in terms[:i]
    )
    tall = at(terms, i + 2).fits("num") and at(terms, i + 3).fits("degree:+z|degree:+height")
    if stacks and tall and at(terms, i + 1).key in ("is", "are"):
        del terms[i + 1]  # "on top of Crate_02, which is 100 high"
        return []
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


def _sign(terms: list[Term], i: int) -> list[Term] | None:
    if terms[i].value == "+" and at(terms, i - 1).fits("name") and at(terms, i + 1).fits("name"):
        return [terms[i].retagged("stop", "and")]
    if terms[i].value == "+" and at(terms, i + 1).fits(_OPENS_AN_EDIT):
        return [terms[i].retagged("stop", "and")]
    if terms[i].key == "minus" and at(terms, i + 1).fits(NAMING):
        return [terms[i].retagged("mood", "except")]
    return None


SENSES: dict[str, Sense] = {
    "ref": _ref,
    "stop": _stop,
    "correct": _correction,
    "mood": _mood,
    "want": _want,
    "sign": _sign,
    "link": _link,
    "ask": _where,
    "praise": _praise,
    "feature": _feature,
    "a": _article,
    "speaker": _speaker,
}
