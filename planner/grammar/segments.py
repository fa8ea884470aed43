"""Stage three: terms are cut at every place where a clause might end."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from planner.grammar.mentions import Mention
from planner.grammar.terms import NOTHING, Term, at

_OPENS = "mood:not|mood:keep|mood:so|mood:because|mood:else"
_LEADS = "verb|keyword:tag|keyword:prefix"
_IN_A_REMARK = "remark|actor|mood:be|mood:too|mood:far|mood:bit|mood:so|degree|beside|link|a|dir"
_IN_A_REMARK += "|keyword:ground|speaker|mood:more|mood:less|visible|level|keyword:mutual|mood:do"
_IN_A_REMARK += "|keyword:current|ask:whether|field"


@dataclass
class Segment:
    joint: Term = NOTHING  # what separates it from the one before; nothing, if only a new verb
    terms: list[Term] = field(default_factory=list)
    correction: str = ""  # how firmly it takes back what came before
    topic: Mention | None = None  # what a remark before it was about
    overshot: bool = False  # it follows "too far"

    def has(self, choices: str) -> bool:
        return any(term.fits(choices) for term in self.terms)

    @property
    def restricts(self) -> bool:
        return self.has("mood:not|mood:keep|mood:stays|mood:else|mood:unchanged")

    @property
    def is_remark(self) -> bool:
        """A reason or an observation, which no edit depends on."""
        first = self.terms[0]
        if first.fits("mood:because"):
            return not self.has("verb:delete|correct")
        if not self.has("remark|mood:too|mood:be|mood:so") or self.has("actor:unknown"):
            return False
        says_something = self.has("remark|mood:too") or (self.has("mood:be") and self.has("degree"))
        aims = (
            first.fits("mood:so")
            and self.has("beside|keyword:ground|field")
            and not self.has("remark")
        )
        return says_something and not aims and all(t.fits(_IN_A_REMARK) for t in self.terms)


def _starts_anew(segment: Segment, term: Term) -> bool:
    last = at(segment.terms, len(segment.terms) - 1)
    if term.fits(_OPENS):
        modal = all(t.fits("want|speaker|actor|mood:be|mood:do|mood:not") for t in segment.terms)
        if segment.terms and segment.terms[0].fits("mood:so|mood:because"):
            return False
        return not (modal and term.value in ("not", "keep"))
    if not term.fits(_LEADS) or term.definite or term.form:
        return False
    if last.fits("mood:or|mood:not|want|link|a|speaker|remark") and not last.fits("link:around"):
        return last.fits("remark") and not segment.has("mood:so")
    return len(segment.terms) > 1 and segment.has(f"{_LEADS}|mood:keep|mood:too|num")


def split(terms: Sequence[Term]) -> Iterator[Segment]:
    """The last segment has no terms if the request ends by taking itself back."""
    segment = Segment()
    for term in terms:
        if term.fits("stop|correct|mood:asks") or _starts_anew(segment, term):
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
    if any(not t.fits("want") for t in segment.terms) or segment.correction in ("hard", "soft"):
        yield segment
