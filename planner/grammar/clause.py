"""A clause, from which a reader takes the phrases that it knows until nothing is left."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise

from planner.grammar.mentions import Mention
from planner.grammar.terms import Term, at, choices_in

# Words that join phrases, and mean nothing once every phrase has been taken.
_GLUE = "stop|want|a|link:of|link:owns|link:on|link:in|link:by|link:for|link:with|link:eq"
_GLUE += "|link:about|link:instead|mood:also|mood:do"

_PLACES = (
    "link:from|link:to|link:at|link:toward|link:around|link:than|link:off|link:under|link:over"
)
_PLACES += "|link:as|link:into|link:by|link:about|beside"

LENGTH = "num:cm|num:bare"


class Mismatch(Exception):
    """The clause is not the kind that this reader knows."""


@cache
def _elements(pattern: str) -> tuple[tuple[frozenset[str], bool], ...]:
    return tuple((choices_in(part.rstrip("?")), part.endswith("?")) for part in pattern.split())


@cache
def _openers(pattern: str) -> frozenset[str]:
    """What the first term of a match can be."""
    openers: frozenset[str] = frozenset()
    for choices, optional in _elements(pattern):
        openers |= choices
        if not optional:
            break
    return openers


class Phrase(list[Term]):
    def get(self, choices: str) -> Term | None:
        return next((term for term in self if term.fits(choices)), None)

    def the(self, choices: str) -> Term:
        """A term that the pattern required."""
        return next(term for term in self if term.fits(choices))

    @property
    def number(self) -> float:
        return self.the("num").number

    @property
    def mention(self) -> Mention:
        return next(term.mention for term in self if term.mention)


class Clause:
    def __init__(self, terms: Sequence[Term]) -> None:
        self.terms = list(terms)

    def _match(self, pattern: str) -> tuple[int, int] | None:
        terms, openers = self.terms, _openers(pattern)
        for start, term in enumerate(terms):
            if openers.isdisjoint(term.fitting):
                continue
            end = start
            for choices, optional in _elements(pattern):
                if end < len(terms) and not choices.isdisjoint(terms[end].fitting):
                    end += 1
                elif not optional:
                    break
            else:
                return start, end
        return None

    def has(self, pattern: str) -> bool:
        return self._match(pattern) is not None

    def take(self, *patterns: str) -> Phrase | None:
        """Remove and return the first run of terms that fits a pattern, such as "link:by? num"."""
        for pattern in patterns:
            if found := self._match(pattern):
                phrase = Phrase(self.terms[found[0] : found[1]])
                del self.terms[found[0] : found[1]]
                return phrase
        return None

    def one(self, choices: str) -> Term | None:
        wanted = choices_in(choices)
        for index, term in enumerate(self.terms):
            if not wanted.isdisjoint(term.fitting):
                return self.terms.pop(index)
        return None

    def value(self, choices: str) -> str:
        term = self.one(choices)
        return term.value if term else ""

    def every(self, choices: str) -> list[Term]:
        wanted = choices_in(choices)
        taken = [term for term in self.terms if not wanted.isdisjoint(term.fitting)]
        if taken:
            self.terms = [term for term in self.terms if wanted.isdisjoint(term.fitting)]
        return taken

    def need(self, *patterns: str) -> Phrase:
        if phrase := self.take(*patterns):
            return phrase
        raise Mismatch

    def verb(self, values: str) -> str:
        """Take the first verb, which must be one of `values`. Without a verb, return ""."""
        verb = self.value("verb")
        if verb and verb not in values.split():
            raise Mismatch
        return verb

    def target(self, *, receives: bool = False) -> Mention | None:
        """Take what the clause is about. Anchors and assets must have been taken before.

        A name after "to" or "from" is a place, not the target, unless it `receives` something.
        """
        exception = self.take("mood:except link:for|link:on? actor")
        if sum(term.tag == "actor" for term in self.terms) > 1:
            scope = self.terms[0].fits("link:of|link:from|link:in") and self.take(
                "link actor:pronoun"
            )
        else:
            scope = None
        index = next((i for i, term in enumerate(self.terms) if term.tag == "actor"), None)
        mention = None
        if index is not None:
            self._refuse_second_edit(index)
            is_place = (
                at(self.terms, index - 1).fits(_PLACES) and self.terms[index].value != "pronoun"
            )
            if is_place and not receives and not at(self.terms, index + 1).fits("link:owns"):
                raise Mismatch
            mention = self.terms.pop(index).mention
            if mention and mention.names and not receives and self.has(f"{_PLACES} actor:pronoun"):
                raise Mismatch  # in "turn Table around it", "it" is another actor
            if any(a.fits("link:in") and b.key == "props" for a, b in pairwise(self.terms)):
                raise Mismatch  # "the crates in Props" names a folder
            self.terms = [term for term in self.terms if not _repeats(term)]
        if mention and scope:
            mention = replace(mention, refs=mention.refs | {"selection"})
        if exception:
            mention = replace(mention or Mention(), excepted=exception.mention)
        return mention

    def _refuse_second_edit(self, index: int) -> None:
        """In "up 50 and Bench left 20", Bench is not what goes up."""
        before, after = self.terms[:index], self.terms[index + 1 :]
        if (
            at(self.terms, index - 1).fits("stop")
            and not _repeats(self.terms[index])
            and any(t.fits("num") for t in before)
            and any(t.fits("num|mood:also") for t in after)
        ):
            raise Mismatch

    def finish(self, glue: str = "") -> None:
        """Every term that is left must be glue, or the clause is not understood."""
        self.take("link:in|link:from|link:to|link:into level")
        allowed = f"{_GLUE}|{glue}"
        if not all(term.fits(allowed) for term in self.terms):
            raise Mismatch


def _repeats(term: Term) -> bool:
    mention = term.mention
    if mention is None or not mention.is_pronoun or mention.also:
        return False
    if not mention.refs:
        return not term.definite  # "it and the asset" are two things
    return mention.looks_back or mention.refs <= {"all", "both"}
