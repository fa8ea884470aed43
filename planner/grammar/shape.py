"""The shapes that a request can have. Readers take words in any order, so order is checked here.

An order leads with its verb ("move it up 50"). A wish says who wants what, or what must be
("I need it 50 higher", "Bench should go up 50"). Shorthand is only values ("Bench up 50").
"""

from collections.abc import Sequence

from planner.grammar.terms import Term, at

_LEADS = "verb|keyword:tag|keyword:prefix"
_VALUES = "num|vec|literal|keyword:origin|keyword:average|keyword:even|keyword:default"
_VALUES += "|keyword:opposite|keyword:upended|keyword:root|mood:same|mood:another|visible|truth"
# The verbs with which people hand out places and looks: "these go in Props", "Bench gets M_Gold".
_ASSIGNS = ("go", "goes", "get", "gets", "belong", "belongs", "live", "lives", "come")
_STATES = ("moves", "faces", "points", "matches", "looks at", "use", "have")


def _is_order(terms: Sequence[Term], verb: int) -> bool:
    """A subject straight before the verb makes a statement of it: "they move up 50"."""
    key, subject = terms[verb].key, at(terms, verb - 1)
    if not subject.fits("actor") or terms[verb].tag != "verb" or terms[0].fits("link:on|link:for"):
        return True
    agrees = subject.key == "they" or (subject.key == "it" and key.endswith("s"))
    if key in _ASSIGNS:
        return not agrees or not any(term.fits("dir") for term in terms)
    return not agrees and key not in _STATES


def _is_our_wish(terms: Sequence[Term], want: int) -> bool:
    """In "they want it up 50" the subject is a person; in "it needs to go up 50", an actor."""
    subject, rest = at(terms, want - 1), terms[want + 1 :]
    if terms[want].key == "should" and want == 0:
        return not (at(rest, 0).fits("verb") and at(rest, 1).fits("actor:pronoun"))  # a musing
    if terms[want].key.split()[0] not in ("want", "wants", "need", "needs"):
        return True
    if subject.fits("verb"):  # "Mark wants it up 50"
        return False
    has_object = any(term.key in ("it", "this", "them", "these") for term in rest[:2])
    return not (subject.fits("actor") and has_object)


def _is_shorthand(terms: Sequence[Term], aspect: str) -> bool:
    """A name alone ("M_Gold") or a whereabouts ("Bench at 0, 0, 0") asks for nothing."""
    if all(term.fits("actor:named|actor:pronoun|link:at|vec") for term in terms):
        return aspect == "create"
    if terms[0].fits("link:for|link:of|link:with") and not at(terms, 1).fits("actor"):
        return False  # the tail of another clause, or of "thanks for the copy"
    if terms[0].key == "one" and aspect == "location":
        return False  # "one on +X" counts actors, not centimetres
    if terms[0].fits("actor:named|actor:unknown") and at(terms, 1).fits("actor:pronoun"):
        return False  # in "wheel each of them", the first word is a verb that we do not know
    names = [term for term in terms if term.fits("actor:named|actor:unknown")]
    directed = any(
        term.fits(f"{_VALUES}|link:to|link:on|link:eq|field|keyword:slot") for term in terms
    )
    return directed or len(names) > 1 or any(term.fits("link:instead") for term in terms)


def speaks_of_a_new_actor(terms: Sequence[Term]) -> bool:
    """ "Another torch" and "one more crate" are not the ones that are there."""
    return any(
        term.fits("mood:another|mood:more|keyword:new|a")
        and at(terms, i + 1).fits("actor:named")
        and not at(terms, i + 2).fits("mood:be")  # "a barrel is 90 tall"
        for i, term in enumerate(terms)
    )


def _is_about_the_folder(terms: Sequence[Term]) -> bool:
    """ "New folder Old" and "move folder Props to Old" file no actor."""
    made = terms[0].fits("keyword:new") and not any(term.fits("actor") for term in terms)
    moved = terms[0].fits("verb:move") and at(terms, 1).fits("keyword:folder")
    return made or (moved and at(terms, 2).fits("actor"))


def is_request(terms: Sequence[Term], aspect: str) -> bool:
    if aspect == "folder" and _is_about_the_folder(terms):
        return False
    for i, term in enumerate(terms):
        if term.fits("want"):
            return _is_our_wish(terms, i)
        if term.fits(_LEADS) and not at(terms, i + 1).fits("want"):
            return _is_order(terms, i)
    return _is_shorthand(terms, aspect)
