"""Stage two: words become terms, each with one tag from the vocabulary."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TYPE_CHECKING

from planner.grammar.amounts import Reader
from planner.grammar.lexicon import KNOWN_WORDS, PHRASES, REACH, Meaning
from planner.grammar.spelling import repair
from planner.grammar.words import RUN_IN, Excerpt, Word

if TYPE_CHECKING:
    from planner.grammar.mentions import Mention

_IDENTIFIER = re.compile(r"[_\d/]|[a-z][A-Z]")


@dataclass(frozen=True, slots=True)
class Term:
    """Beside the vocabulary's tags: num, vec, text (quoted), path, name, word (unknown), actor."""

    tag: str
    value: str = ""
    text: str = ""  # as typed
    form: str = ""
    number: float = 0.0
    size: float = 1  # of a number's unit as typed
    signed: bool = False
    definite: bool = False  # it follows "the"
    capital: bool = False  # it has a capital that the sentence does not explain
    triple: tuple[float, ...] = ()
    mention: Mention | None = None
    typed: Excerpt | None = field(default=None, compare=False, repr=False)
    # Worked out once, since a request asks for them hundreds of times.
    key: str = field(init=False, compare=False, repr=False)  # lower case, without apostrophes
    fitting: tuple[str, str] = field(init=False, compare=False, repr=False)  # tag and tag:value

    def __post_init__(self) -> None:
        object.__setattr__(self, "key", self.text.lower().replace("'", ""))
        object.__setattr__(self, "fitting", (self.tag, f"{self.tag}:{self.value}"))

    def fits(self, choices: str) -> bool:
        """Whether it is one of "tag|tag:value|..."."""
        return not choices_in(choices).isdisjoint(self.fitting)

    def retagged(self, tag: str, value: str = "") -> Term:
        return replace(self, tag=tag, value=value, form="")

    @property
    def is_factor(self) -> bool:
        """ "Double" says how large a thing becomes; only "twice" can count copies or repeats."""
        return (
            self.fits("num:x")
            and self.key.isalpha()
            and self.key not in ("once", "twice", "thrice")
        )

    @property
    def runs_on(self) -> bool:
        """It was typed with no space before its number, as in "x3"."""
        return self.typed is not None and self.typed.prompt.startswith(RUN_IN, self.typed.end)


NOTHING = Term("nothing")


@cache
def choices_in(choices: str) -> frozenset[str]:
    return frozenset(choices.split("|"))


def any_fits(terms: Sequence[Term], choices: str) -> bool:
    wanted = choices_in(choices)
    for term in terms:  # noqa: SIM110 (a generator would cost more than the search)
        if not wanted.isdisjoint(term.fitting):
            return True
    return False


def at(terms: Sequence[Term], index: int) -> Term:
    return terms[index] if 0 <= index < len(terms) else NOTHING


def extent(parts: Sequence[Term | Word]) -> Excerpt | None:
    """The stretch of the prompt that they cover, if they all come from one prompt."""
    known = [part.typed for part in parts if part.typed]
    if not known or any(typed.prompt is not known[0].prompt for typed in known):
        return None
    return Excerpt(known[0].prompt, min(t.start for t in known), max(t.end for t in known))


def joined(terms: Sequence[Term]) -> str:
    """The terms' own text, without the words that were passed over."""
    return " ".join(" ".join(term.text for term in terms).split()).replace(" ,", ",")


def spoken(terms: Sequence[Term]) -> str:
    """The terms as they were typed, short enough to quote in a reply."""
    typed = extent(terms)
    text = " ".join(typed.prompt[typed.start : typed.end].split()) if typed else joined(terms)
    return text if len(text) <= 80 else text[:77] + "..."


def _phrase(words: Sequence[Word], i: int, labels: Collection[str]) -> tuple[Meaning, int]:
    word = words[i]
    if word.kind in ("quote", "path"):
        return Meaning("text" if word.kind == "quote" else "path"), i + 1
    if labels:
        for end in range(min(i + 5, len(words)), i + 1, -1):
            if " ".join(w.text for w in words[i:end]).casefold() in labels:
                return Meaning("name"), end
    for end in range(min(i + REACH.get(word.key, 0), len(words)), i, -1):
        if meaning := PHRASES.get(tuple(w.key for w in words[i:end])):
            value = word.key if meaning.tag == "noun" else meaning.value  # as repaired
            return Meaning(meaning.tag, value, meaning.form), end
    named = word.kind == "word" and _IDENTIFIER.search(word.text)
    return Meaning("name") if named else Meaning("word", word.key), i + 1


def _read(words: Sequence[Word], labels: Collection[str]) -> Iterator[Term]:
    numbers, i = Reader(words), 0
    lettered = [word.text for word in words if word.kind == "word" and len(word.text) > 1]
    has_lower_case = any(text[0].islower() for text in lettered)
    while i < len(words):
        meaning, end = _phrase(words, i, labels)
        number, size = 0.0, 1.0
        found = numbers.amount(i)
        if found and (found[1] > end or (found[1] == end and meaning.tag in ("word", "name"))):
            amount, end = found
            meaning = Meaning("num", amount.unit or "bare")
            number, size = float(amount.value), amount.size
        text = words[i].text + "".join(
            w.text if w.joined else " " + w.text for w in words[i + 1 : end]
        )
        if meaning.tag == "sign" and text == "-":
            meaning = _dash(words, i)
        opens = i == 0 or words[i - 1].key in (".", "!", "?") or words[i - 1].text == "\n"
        capital = has_lower_case and text[:1].isupper() and not opens
        typed = words[i].typed if end == i + 1 else extent(words[i:end])
        tag, value, form = meaning
        yield Term(tag, value, text, form, number, size, capital=capital, typed=typed)
        i = end


def _dash(words: Sequence[Word], i: int) -> Meaning:
    """A minus sign, a range as in "crates 1-3", or a pause."""
    before, after = words[max(i - 1, 0)], words[min(i + 1, len(words) - 1)]
    if i and words[i].joined and after.joined and before.text[-1:].isdigit():
        return Meaning("link", "through")
    if after.joined or before.key in ("x", "y", "z", "by", "to", "=", "yaw", "pitch", "roll"):
        return Meaning("sign", "-")
    return Meaning("doubtful") if after.kind == "numeral" else Meaning("stop", "comma")


def to_terms(words: Sequence[Word], labels: Collection[str], names: Collection[str]) -> list[Term]:
    """`labels` are known labels that hold a space. Words in `names` are never taken for typos."""
    repaired = [
        word._replace(key=repair(word.key))
        if word.kind == "word"
        and word.key not in KNOWN_WORDS
        and word.key not in names
        and not re.search("[a-z][A-Z]", word.text)
        else word
        for word in words
    ]
    terms: list[Term] = []
    article: Term | None = None
    for term in _read(repaired, labels):
        if term.tag == "the":
            article = term
        elif article:
            terms.append(replace(term, definite=True, typed=extent([article, term])))
            article = article if term.tag == "filler" and not term.capital else None
        else:
            terms.append(term)
    return terms
