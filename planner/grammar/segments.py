"""Stage three: terms are cut at every place where a clause might end."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from planner.grammar.lexicon import COLOURS, OPERATORS
from planner.grammar.mentions import Mention
from planner.grammar.terms import NOTHING, Term, any_fits, at

_OPENS = "mood:not|mood:keep|mood:so|mood:because|mood:else"
_LEADS = "verb|keyword:tag|keyword:prefix"
_IN_A_REMARK = "remark|actor|mood:be|mood:too|mood:far|mood:bit|mood:so|degree|beside|link|a|dir"
_IN_A_REMARK += "|keyword:ground|speaker|mood:more|mood:less|visible|level|keyword:mutual|mood:do"
_IN_A_REMARK += "|keyword:current|ask:whether|field"
_IN_A_REMARK += "|mood:not|verb:face|keyword:outliner|mood:unchanged|keyword:component"
_TAKES_AN_OBJECT = "link:than|link:to|link:from|link:of|link:with|link:on|link:for|link:as|beside"
_LONGEST_MODAL = 12  # terms, as in "I do not want you to"
_SUBJECTS = ("i", "we", "nobody", "theres", "player", "players", "ai")
# These govern the verb after them: "it won't move up 50" is no order to move.
_GOVERNS = {"cant", "cannot", "wont", "stops", "keeps", "need", "player", "players", "ai", "be"}
_GOVERNS |= {"find", "see"}


@dataclass
class Segment:
    joint: Term = NOTHING  # what separates it from the one before; nothing, if only a new verb
    terms: list[Term] = field(default_factory=list)
    correction: str = ""  # how firmly it takes back what came before
    topic: Mention | None = None  # what a remark before it was about
    overshot: bool = False  # it follows "too far"
    unsure: bool = False  # it follows a remark about something that may be no actor

    def has(self, choices: str) -> bool:
        return any_fits(self.terms, choices)

    @property
    def restricts(self) -> bool:
        same = self.terms[0].fits("mood:same") and all(
            t.fits("field|mood:or") for t in self.terms[1:]
        )
        if same and len(self.terms) > 1 and not self.has("field:location|field:height"):
            return True
        return self.has("mood:not|mood:keep|mood:stays|mood:else|mood:unchanged")

    @property
    def opens_a_list(self) -> bool:
        """ "Don't move it to X=1, Y=2" and "it stays at X=1, Y=2" go on past the comma."""
        governs = self.has("verb|keyword:tag|mood:keep|mood:stays|link:to|link:at|link:eq")
        return (governs or "want" in self.terms[0].key) and self.has("num|vec|literal")

    @property
    def continues_a_list(self) -> bool:
        anew = self.has("verb|want|keyword:tag|link:instead") or self.joint.key in (".", "but")
        return not (anew or self.correction or self.restricts) and self.has("num|vec")

    @property
    def rejects_a_value(self) -> bool:
        """As in "not 50" and "not Bench"."""
        values = all(term.fits("num|dir|spin|actor|link:by") for term in self.terms[1:])
        return self.terms[0].key == "not" and len(self.terms) > 1 and values

    def is_remark(self, following: "Segment | None", *, leading: bool) -> bool:
        """A reason or an observation, which no edit depends on.

        It may hold unknown words only where its form shows what it is: after "because", "so" or
        "too", before "so", or as a statement about something.
        """
        first, second = self.terms[0], at(self.terms, 1)
        background = self.has("remark:background")
        if background or self._may_alter_the_edit(leading=leading):
            return background
        if first.fits("mood:because"):
            return self._is_only_a_reason()
        if self.joint.fits("stop:and") and not leading:
            return False  # "double the fog and you can't see" is a warning
        if (first.fits("mood:so") and self._is_purpose()) or (
            leading and self._is_preamble(following)
        ):
            return True
        stated = first.definite or first.fits("actor:pronoun|actor:named|remark|speaker")
        if following and following.joint.key == "so" and leading and stated:
            return (
                not self.has("num|vec|mood:not|mood:keep|mood:stays|mood:except|want|literal")
                or self._is_plain()
            )
        if self.has("mood:not") and not second.fits("mood:be"):
            return False
        if not self._is_plain() or first.fits("mood:so"):
            return False
        if not leading and not self._stands_apart():
            return False
        about_actor = first.fits("actor:pronoun|actor:named")
        describes = stated and (second.fits("mood:be") or (about_actor and second.fits("remark")))
        judges = self.has("remark|mood:too|mood:far") or (describes and self.has("degree|visible"))
        if not self.has("actor:unknown"):
            return judges
        complains = any(a.fits("mood:too") and b.fits("actor") for a, b in pairwise(self.terms))
        observes = leading and following is not None and about_actor
        return (
            complains
            or ((describes or (first.fits("remark") and (leading or " " in first.key))) and judges)
            or (describes and observes and not self.has("a"))
        )

    def _may_alter_the_edit(self, *, leading: bool) -> bool:
        unknown = (term.key.split() for term in self.terms if term.fits("actor"))
        if any(OPERATORS.intersection(words) for words in unknown):
            return True
        if leading:
            return False
        first, second = self.terms[0], at(self.terms, 1)
        echoes = first.fits("mood:so") and second.fits(
            "mood:be|mood:do|ask:whether"
        )  # "so is Bench"
        mistaken = any(a.key == "wrong" and b.fits("actor") for a, b in pairwise(self.terms))
        content = not first.fits("mood:so|mood:because") and any(
            term.key in ("better", "nicer") or term.fits("mood:unchanged") for term in self.terms
        )
        return echoes or mistaken or content

    @property
    def wants_to_keep(self) -> bool:
        """As in "delete it, but I need it"."""
        needs = self.terms[0].fits("want:wish") and self.terms[0].key.endswith(("need", "want"))
        return needs and len(self.terms) > 1 and all(t.fits("actor") for t in self.terms[1:])

    def is_complaint(self, *, leading: bool) -> bool:
        """Whether we know enough of a remark to tell that it speaks for an edit, not against it."""
        unneeded = any(term.key == "needed" for term in self.terms)
        pairs = pairwise(self.terms)
        if not unneeded and any(
            a.key in ("not", "isnt", "arent") and b.fits("remark") for a, b in pairs
        ):
            return False  # "it's not ugly"
        if self.has("remark:background"):
            return self.has("remark:state|mood:too")
        judged = self.terms[0].fits("actor:pronoun") and len(self.terms) == 3  # "these are naff"
        return (
            unneeded
            or (judged and leading)
            or self.has("remark|mood:too|degree")
            or not self.has("actor:unknown")
        )

    def _is_only_a_reason(self) -> bool:
        """After "because" any words may come, but for those that ask for or rule out something."""
        if self.has("correct|mood:keep|mood:stays|mood:except|mood:unchanged|mood:also|literal"):
            return False
        if self.has("want") and self.has("verb|degree|visible|dir|field|feature|actor:named"):
            return False
        return not any(
            (term.tag == "verb" and term.value != "face" and term.form != "ing")
            or (term.fits("num|vec") and not self.has("mood:too"))
            or (term.fits("mood:not") and "want" in term.key)
            or term.key in COLOURS
            for term in self.terms
        )

    def _stands_apart(self) -> bool:
        """After an edit, "near the table" or "the ugly ones" is part of it, and "too much" is
        a second thought. Only a complaint or a whole statement is a remark there."""
        first, second, last = self.terms[0], at(self.terms, 1), self.terms[-1]
        if first.key == "very":  # "make it gold, very shiny"
            return False
        if last.fits("mood:too|mood:far") or (
            first.key in ("thats", "that") and last.key == "wrong"
        ):
            return False
        if first.fits("mood:too") or first.key in (
            "out of the way",
            "not needed",
            "no longer needed",
        ):
            return True
        if first.fits("remark") and not first.definite and first.key.split()[0] in _SUBJECTS:
            return True
        return self.has("mood:be|speaker") or (first.fits("actor|remark") and second.fits("remark"))

    @property
    def is_about_a_stranger(self) -> bool:
        """As in "the material is ugly": a later "it" may not mean an actor at all."""
        first = self.terms[0]
        subject = (
            first.definite
            or first.key == "to"
            or first.fits("actor:unknown|field|feature|keyword|remark:background")
        )
        return subject and not first.fits("actor:named|actor:pronoun")

    def named_actors(self) -> list[Mention]:
        return [term.mention for term in self.terms if term.mention and term.value == "named"]

    def _is_preamble(self, following: "Segment | None") -> bool:
        """As in "to break up the wall, turn it 8"."""
        if following is None or following.joint.key != "," or len(self.terms) < 3:
            return False
        first, second = self.terms[:2]
        aim = first.key == "to" and second.fits("actor:unknown") and not second.capital
        return aim and not self.has("num|vec|verb|mood|want|literal|correct")

    def _is_plain(self) -> bool:
        colours = any(word in COLOURS for term in self.terms for word in term.key.split())
        return not colours and all(term.fits(_IN_A_REMARK) for term in self.terms)

    def _is_purpose(self) -> bool:
        """ "So it clears the gap" is a purpose; "so it is on the ground" is an edit."""
        rest = Segment(
            terms=[t for t in self.terms if t.key not in ("get", "gap", "gaps", "touch")]
        )
        aims = self.has("beside|keyword:ground|field|level|visible") and not self.has("remark")
        return rest._is_plain() and not aims

    def subject(self) -> Mention | None:
        """The actor that a remark or a limit is about, if it names one."""
        actors = [term for term in self.terms if term.fits("actor:pronoun|actor:named")]
        actors[1:] = [term for term in actors[1:] if term.key != "everything"]
        if self.terms[0].key == "to":  # an aim, such as "to break up the wall"
            return None
        if actors and actors[0].mention and "one" in actors[0].mention.refs:
            return actors[0].mention
        if not actors or actors[0].value == "pronoun" or self.terms[0].fits("mood:so|mood:because"):
            return None
        lead = at(self.terms, self.terms.index(actors[0]) - 1)
        if len(actors) == 1 and lead.fits("link|beside") and not lead.fits("link:of|link:with"):
            return None  # "the legs vanish into the floor" is not about the floor
        if any(term.key in ("this", "these") for term in actors[1:]):
            return Mention(actors[0].text, count=0)  # "Bench blocks this": either may be "it"
        if len(actors) > 1 and not at(self.terms, 1).fits("mood:be"):
            return None if actors[1].value == "pronoun" else Mention(actors[0].text, count=0)
        return actors[0].mention


def _starts_anew(segment: Segment, term: Term, following: Term) -> bool:
    if term.fits("actor:pronoun") and following.fits("mood:be"):  # "up 50 it's clipping"
        governed = at(segment.terms, len(segment.terms) - 1).fits(_TAKES_AN_OBJECT)
        return segment.has("num|vec") and not (governed or segment.has("mood:so|mood:because"))
    if term.fits("mood:same") and following.fits("field"):  # "twice as tall same width"
        return segment.has("num") and segment.has("degree|field")
    last = at(segment.terms, len(segment.terms) - 1)
    if term.fits("num:deg") and following.fits("spin|angle"):  # "2 m right 45 degrees clockwise"
        return last.fits("dir|num:cm") and segment.has("num:cm") and segment.has("dir")
    if term.fits("angle") and following.signed and last.fits("num") and len(segment.terms) < 7:
        shorthand = all(t.fits("axis|dir") or t.signed for t in segment.terms)
        return shorthand and segment.terms[0].fits("axis|dir")  # "x+100 yaw+30"
    if term.fits(_OPENS):
        modal = len(segment.terms) < _LONGEST_MODAL and all(
            t.fits("want|speaker|actor|mood:be|mood:do|mood:not") for t in segment.terms
        )
        if segment.terms and segment.terms[0].fits("mood:so|mood:because"):
            return False
        return not (modal and term.value in ("not", "keep"))
    if not term.fits(_LEADS) or term.definite or term.form:
        return False
    if at(segment.terms, 0).key == "instead of" and last.fits("actor:named|field"):
        return True  # "instead of M_Canvas use M_Gold"
    if last.fits("mood:or|mood:not|want|link|a|speaker|remark|verb") and not last.fits(
        "link:around"
    ):
        return (
            last.fits("remark")
            and last.key.split()[-1] not in _GOVERNS
            and not segment.has("mood:so")
        )
    return len(segment.terms) > 1 and segment.has(f"{_LEADS}|mood:keep|mood:too|num")


def split(terms: Sequence[Term]) -> Iterator[Segment]:
    """The last segment has no terms if the request ends by taking itself back."""
    segment = Segment()
    for i, term in enumerate(terms):
        if term.fits("stop|correct|mood:asks") or _starts_anew(segment, term, at(terms, i + 1)):
            if any(not t.fits("want") for t in segment.terms):
                yield segment
                segment = Segment()
            if term.tag == "correct":
                firm = segment.correction == "hard" or (
                    segment.correction and term.value == "sorry"
                )
                segment.correction = segment.correction if firm else term.value
            elif term.tag == "stop":
                segment.joint = term
                if term.key in ("also", "and also") and segment.correction != "hard":
                    segment.correction = ""
            elif not term.fits("mood:asks"):
                segment.terms.append(term)
        else:
            segment.terms.append(term)
    if any(not t.fits("want") for t in segment.terms) or segment.correction in (
        "hard",
        "soft",
        "meant",
    ):
        yield segment
