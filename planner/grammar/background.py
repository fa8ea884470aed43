"""Sets off what is told before an order: "I put it down in a hurry, turn it 90".

Such a statement may hold any words, so its form must show that it asks for nothing: it has a
subject and a finite verb, or states an aim, and a whole order follows it.
"""

from planner.grammar.lexicon import DEADLINES, FINITE_VERBS, OPERATORS, PAST_TIMES
from planner.grammar.terms import Term, at

_MOST_WORDS = 18
_ORDERS = "verb|keyword:tag|keyword:prefix"
_NEVER = "want|hedge:condition|hedge:doubt|hedge:report|ask:wh|correct|literal|text|path"
_NEVER += "|mood:asks|mood:except|mood:stays|mood:unchanged|mood:keep|mood:also|mood:do|ref:rest"
_PARTS = "feature|field:material|field:mesh|keyword:component|keyword:tag|keyword:folder"
_LEANS = "mood:same|mood:again|mood:do|keyword:opposite|keyword:before|verb:undo|verb:repeat"
_KEPT = "ref|name|noun|class|word|variant|anything|mood:be|mood:too|remark"
_COMPLAINED_OF = "word|feature|noun|keyword:gap"
_ACTORS = "ref|name|noun|class|solid"
_PEOPLE = (
    "player",
    "players",
    "ai",
    "people",
    "playtesters",
    "testers",
    "nobody",
    "enemies",
    "npcs",
)
_HINDERED = ("can", "cant", "cannot", "keep", "keeps", "kept", "get", "gets", "got", "are", "is")
_POINTS_AHEAD = ("this", "these", "following")
_FUTURE = ("ill", "id", "hed", "wed", "will", "shall", "gonna", "going", "planning", "about")
_AIMS = (
    "going",
    "aiming",
    "working",
    "blocking",
    "setting",
    "tidying",
    "cleaning",
    "building",
    "prepping",
    "dressing",
)


def _is_finite(term: Term) -> bool:
    inflected = term.fits("word") and term.key.endswith(("ed", "s")) and not term.capital
    return (
        term.fits("mood:be|remark|link:owns")
        or term.form == "past"
        or term.key in FINITE_VERBS
        or inflected
    )


def _is_we_are(term: Term) -> bool:
    return term.text.lower() in ("we're", "i'm", "im")


def _is_aim(clause: list[Term]) -> bool:
    """As in "going for a dawn look" and "we're blocking out the plaza"."""
    start = 2 if at(clause, 1).key in ("am", "are") else int(_is_we_are(clause[0]))
    verb, after = at(clause, start), at(clause, start + 1)
    named = any(term.fits("ref|num|vec|name") for term in clause)
    orders = any(term.fits(_ORDERS) for term in clause[start + 1 :])
    future = verb.key == "going" and after.key != "for"
    return bool(verb.key) and verb.key.split()[0] in _AIMS and not (named or orders or future)


def _is_statement(clause: list[Term]) -> bool:
    words = [term for term in clause if term.key not in PAST_TIMES]
    first = at(words, 0)
    if not words or any(term.key in _FUTURE or term.fits("hedge") for term in words):
        return False
    complains = any(term.fits("mood:too|remark") and term.key not in _PEOPLE for term in words)
    if not complains and (
        words[-1].key in _POINTS_AHEAD or not any(t.fits(_ACTORS) for t in words)
    ):
        return False  # it is not about the level, and may introduce a quotation
    if first.fits("speaker") or _is_we_are(first):
        ongoing = _is_we_are(first) and at(words, 1).key.endswith("ing")
        return ongoing or first.key in ("ive", "weve") or _is_finite(at(words, 1))
    if first.key in ("theres", "there"):
        return len(words) > 2
    if first.key in _PEOPLE:
        return any(term.key in _HINDERED for term in words[1:3])
    subject = first.fits("ref|name") or (first.definite and not first.fits("verb|keyword"))
    subject |= complains and first.fits(_COMPLAINED_OF) and at(words, 1).fits("mood:be")
    for i, term in enumerate(words[1:5], 1):
        if _is_finite(term):
            return subject and i + 1 < len(words)
        if not term.fits("word|noun|class|variant|anything|ref|num:bare"):
            break
    return False


def _asks_nothing(clause: list[Term]) -> bool:
    if not 1 < len(clause) <= _MOST_WORDS:
        return False
    for i, term in enumerate(clause):
        before = at(clause, i - 1)
        denies = term.fits("mood:not") and not before.fits("mood:be")
        operates = term.key in OPERATORS and term.key not in FINITE_VERBS
        orders = term.fits(_ORDERS) and not term.form and not before.fits("speaker|remark|mood:be")
        orders &= term.key not in FINITE_VERBS and not term.key.endswith("ing")
        if term.fits(_NEVER) or denies or operates or orders:
            return False
    return True


def _names_a_value(terms: list[Term], i: int) -> bool:
    return terms[i].fits("link:to") and at(terms, i + 1).fits("num|vec")


def _is_a_cause(clause: list[Term], joint: Term, rest: list[Term]) -> bool:
    """Before "so" or "could you", the speaker has made the order their own. What comes first may
    then have any subject, and may tell of a need: "art wants a gap here, so move it 80"."""
    lead = at(rest, 0)
    concludes = "so" in (joint.key, lead.key)
    if not (concludes or lead.fits("want:polite")) or joint.key in (":", "and", "but"):
        return False
    needs = [t for t in clause if t.fits("want:wish|want:be") or t.key == "wants"]
    words = [t for t in clause if t not in needs and t.key not in PAST_TIMES]
    if concludes and not any(t.fits("verb:delete") or t.key == "then" for t in rest):
        words = [t for t in words if t.key not in DEADLINES]  # "it ships tomorrow, so tag it"
    if not _asks_nothing(words) or any(t.key in _FUTURE or t.fits("hedge") for t in words):
        return False
    if any(t.fits("mood:also|mood:too") or t.key == "also" for t in rest):
        return False  # the order adds to what was told
    if needs and not (concludes and _only_wants_an_effect(words, rest)):
        return False
    if any(t.fits("num") for t in words) and _has_actor(words):
        return False  # "Bench is 50 too high" asks for an edit of its own
    # In "that hides Bench, so move it", nothing tells which of them "it" is.
    if any(a.fits("ref") and _has_actor(clause[i + 1 :]) for i, a in enumerate(clause) if i):
        return False
    opens = clause[0].fits("word|name|noun|class|ref|speaker|remark|want") or clause[0].definite
    if _is_we_are(clause[0]):
        return concludes
    # A clause that ends with its verb may open a quotation: "the client emails, can you ...".
    return opens and (bool(needs) or any(map(_is_finite, clause[1:-1][:4])))


def _only_wants_an_effect(need: list[Term], order: list[Term]) -> bool:
    """ "We need the table" spares an actor, and "Table needs to be higher" may ask for more."""
    if not need or _has_actor(need[-1:]) or any(term.fits("verb") for term in need):
        return False
    named = any(term.fits("name|noun|class") for term in order) and _has_actor(need)
    return not named and not any(term.fits("verb:delete") for term in order)


def _has_actor(terms: list[Term]) -> bool:
    return any(term.fits(_ACTORS) for term in terms)


def _without_that(clause: list[Term]) -> list[Term]:
    """In "QA reported that Bench floats", "that" is no actor."""
    return [
        term
        for i, term in enumerate(clause)
        if not (
            term.key == "that"
            and at(clause, i - 1).fits("word")
            and (at(clause, i + 1).fits("name|noun|ref") or at(clause, i + 1).definite)
        )
    ]


def _is_whole_order(rest: list[Term], told: list[Term], *, concluded: bool) -> bool:
    """After "I moved it up 50", "move it back 50" leans on what was told."""
    lead = next((term for term in rest if not term.fits("stop")), Term("nothing"))
    of_an_edit = any(term.fits("verb|num|dir") for term in told)
    leans = of_an_edit and any(
        term.fits(_LEANS) or ("back" in term.key and not _names_a_value(rest, i))
        for i, term in enumerate(rest)
    )
    if any(t.fits(_PARTS) for t in told) and not any(t.fits("name|noun|class") for t in rest):
        return False  # "it" could mean that part
    complaint = any(term.fits("mood:too|remark:state") for term in told) and not of_an_edit
    ordered = lead.fits(f"{_ORDERS}|want") and not lead.form
    ordered |= concluded and lead.fits(_ACTORS) and at(rest, 1).fits("want")  # "so it should go"
    return not leans and (ordered or (complaint and lead.fits("dir|angle|name|noun|class")))


def _as_remark(clause: list[Term]) -> list[Term]:
    kept = [term if term.fits(_KEPT) else term.retagged("remark", "background") for term in clause]
    return [*kept, Term("remark", "background"), Term("stop", "end", ".")]


def set_off(terms: list[Term]) -> list[Term] | None:
    """The terms with their opening statements made remarks; None if they do not open so."""
    remarks: list[Term] = []
    start = 0
    for end, term in enumerate(terms[: 2 * _MOST_WORDS]):
        if not term.fits("stop"):
            continue
        clause, start, rest = terms[start:end], end + 1, terms[end + 1 :]
        if not clause:
            continue
        clause = _without_that(clause)
        is_cause = _is_a_cause(clause, term, rest)
        rest = rest[at(rest, 0).key == "so" :]
        if not is_cause and not _asks_nothing(clause):
            return None
        if _is_aim(clause):
            remarks += _as_remark([term.retagged("remark", "background") for term in clause])
            if not any(term.fits(_LEANS) for term in rest):
                return remarks + rest
        elif is_cause or (_is_statement(clause) and term.key != ":"):  # a colon may quote
            remarks += _as_remark(clause)
        else:
            return None
        if _is_whole_order(rest, terms[:end], concluded=is_cause):
            # In "I made it big and turn it 90", the second verb may only have lost its tense.
            return None if term.fits("stop:and") or term.key == "then" else remarks + rest
    return None
