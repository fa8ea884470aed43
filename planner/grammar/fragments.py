"""Half a sentence that leans on an earlier one: "make that 60", "another 20", "same for Bench"."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from planner.grammar.clause import Clause, Mismatch
from planner.grammar.readings import ask
from planner.grammar.terms import Term, at

_KINDS = ("num|vec", "dir|axis|spin|angle|keyword:opposite", "actor")
_GLUE = "verb:make|verb:set|verb:repeat|link:to|link:as|link:at|link:around|mood:same|mood:again"
_GLUE += "|mood:more|mood:another|mood:less|keyword:previous|mood:bit|stop|mood:too"
MOST_REPEATS = 10


@dataclass(frozen=True)
class Fragment:
    values: tuple[Term, ...]  # the amount, way or actor that is new
    repeats: bool  # "again", "same": the earlier edit stands, and is made once more
    continues: float  # +1 for "20 more", -1 for "20 less"
    amends: bool  # "make that 60"
    same: bool  # "the same, but down"
    times: int = 1
    link: Term | None = None  # the "to" of "I mean to 150"

    def has(self, choices: str) -> bool:
        return any(term.fits(choices) for term in self.values)


def _refuse_unclear(values: Sequence[Term], *, repeats: bool, needs_amount: bool) -> None:
    if needs_amount and not any(term.tag == "num" for term in values):
        raise ask("By how much?")
    if repeats and [term.key for term in values] == ["back"]:
        raise ask('Is that back along -X, or back to where it was? Say "-X", or "undo".')


def read_fragment(terms: Sequence[Term]) -> Fragment | None:
    clause = Clause(terms)
    if clause.has("mood:same axis|angle link:as"):
        return None
    repeats = clause.has("mood:same|mood:again|mood:also|verb:repeat|mood:do")
    repeats |= any(term.fits("num:x") and "more" in term.key for term in terms)
    same = clause.has("mood:same|verb:repeat")
    less = clause.has("mood:less")
    continues = -1 if less else int(clause.has("mood:more|mood:another"))
    amends = bool(clause.take("verb:make|verb:set actor:pronoun")) or clause.has("link:instead")
    verb = clause.take("mood:do|verb:repeat|verb:give actor:pronoun")
    if verb and verb[1].key not in ("it", "that") and not clause.has("actor"):
        clause.terms.append(verb[1])
    if repeats or (continues and terms[0].key in ("go", "add")):
        clause.take("verb:give" if repeats else "verb:move|verb:add")
    times = clause.one("num:x") if repeats or continues > 0 else None
    link = clause.one("link:to|link:by") if clause.has("link:to|link:by num|vec") else None
    values = clause.every("|".join(_KINDS))
    vague = clause.has("mood:bit")
    try:
        clause.finish(_GLUE)
    except Mismatch:
        return None
    if times and (times.is_factor or times.number not in range(1, MOST_REPEATS + 1)):
        return None
    if continues and any(term.tag == "actor" or term.key == "one" for term in values):
        return None  # "two more of these" asks for copies
    _refuse_unclear(values, repeats=repeats, needs_amount=bool(vague or continues) and not times)
    if any(term.fits("actor:unknown") for term in values) and repeats:
        return None
    agrees = all(term.fits("mood:do|actor:pronoun|want|stop") for term in terms)
    if not values and not times and (agrees or not repeats):  # "do it" is no "do it again"
        return None
    count = int(times.number) if times else 1
    return Fragment(
        tuple(values), repeats or bool(times), 0 if times else continues, amends, same, count, link
    )


def _in_place_of(new: Term, old: Term) -> Term:
    """After "2 m", a bare "3" is in metres too."""
    if new.fits("num:bare") and old.tag == "num" and old.value != "bare":
        if old.size >= 30 and new.number >= 20:
            raise ask(f"Is that {new.text} centimetres?")
        new = replace(new, value=old.value, number=new.number * old.size, size=old.size)
    if new.tag == "num" and old.number < 0 < new.number and not new.signed:
        raise ask(f"Do you mean +{new.text} or -{new.text}?")
    return new


def revised(earlier: Sequence[Term], fragment: Fragment) -> list[Term] | None:
    """The earlier clause with the fragment's values in it; None if their places are not clear."""
    terms = list(earlier)
    if fragment.link:
        terms = [
            t
            for i, t in enumerate(terms)
            if not (t.fits("link:to|link:by") and at(terms, i + 1).fits("num|vec"))
        ]
        place = next((i for i, term in enumerate(terms) if term.fits("num|vec")), len(terms))
        terms.insert(place, fragment.link)
    for kind in _KINDS:
        new = [term for term in fragment.values if term.fits(kind)]
        if not new:
            continue
        places = [i for i, term in enumerate(terms) if term.fits(kind)]
        if kind == "actor":
            if (tags := [i for i, t in enumerate(terms) if t.tag == "literal"]) and new[
                0
            ].value == "unknown":
                places, new = tags, [new[0].retagged("literal")]
            elif len(places) > 1 and new[0].text[:2].upper() in ("M_", "MI", "SM"):
                assets = [i for i in places if terms[i].text[:2].upper() == new[0].text[:2].upper()]
                places = (assets or places)[-1:]
            elif len(places) == 1 and terms[places[0]].text[:2].upper() in ("M_", "MI", "SM"):
                places = places if new[0].text[:2].upper() in ("M_", "MI", "SM") else []
        if len(places) > 1 or (len(new) > 1 and kind != _KINDS[1]):
            return None
        if places:
            terms[places[0] : places[0] + 1] = [_in_place_of(t, terms[places[0]]) for t in new]
        else:
            terms += new
    return terms
