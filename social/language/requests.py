"""A message taken apart: what it wants done, and to what."""

import functools
import re
from dataclasses import dataclass

from social.language.lexicon import cues, table
from social.language.text import plain

_MOST_WORDS = 16


@dataclass(frozen=True)
class Word:
    text: str
    stem: str
    senses: frozenset[str]
    """The rows of `things` and `actions` that list it."""
    is_verb: bool


@dataclass(frozen=True)
class Request:
    sentence: str
    words: tuple[Word, ...]
    cues: frozenset[str]
    sides: frozenset[tuple[str, str]]
    """(what varies, which one): a row of `contrasts`, or a numbered name and its number."""
    has_amount: bool

    @property
    def verbs(self) -> list[Word]:
        return [word for word in self.words if word.is_verb]

    @property
    def things(self) -> list[Word]:
        return [word for word in self.words if not word.is_verb]

    @property
    def is_whole_order(self) -> bool:
        """It has a verb and an object of its own."""
        return bool(self.things and self.words[0].is_verb)


@functools.lru_cache(maxsize=2048)
def _parse(sentence: str) -> Request:
    names = re.findall(r"([a-z]+)_?(\d+|_[a-z])\b", sentence)
    tokens = re.findall(r"[^\W\d_]{2,}|\b[ai]\b|[.,?!]", re.sub(r"(.)\1{2,}", r"\1", sentence))
    sides = {_sides()[token] for token in tokens if token in _sides()}
    return Request(
        sentence,
        tuple(_words(tokens)[:_MOST_WORDS]),
        frozenset(cues("requests", sentence)),
        frozenset(sides | {(name, number.lstrip("0")) for name, number in names}),
        bool(re.search(r"\b\d", sentence) or _listed("amounts").intersection(tokens)),
    )


def parse(text: str) -> Request:
    return _parse(plain(text, names=True))


def _words(tokens: list[str]) -> list[Word]:
    stems = [_stem(token) for token in tokens]
    words: list[Word] = []
    at = 0
    while at < len(tokens):
        token, stem = tokens[at], stems[at]
        named = at > 0 and tokens[at - 1] in _listed("before_nouns")
        thing = _things().get(stem, frozenset())
        length, actions = (1, frozenset[str]()) if named else _action(stems[at:])
        if actions:
            words.append(Word(" ".join(tokens[at : at + length]), stem, actions | thing, True))
        elif token.isalpha() and token not in _listed("small") and token not in _listed("amounts"):
            # An unlisted word that opens an order is its verb.
            opens = not words and not named and tokens[at + 1 : at + 2] not in ([], [","], ["."])
            opens = opens and (at == 0 or tokens[at - 1] in ("please", "just", "you", ",", "said"))
            words.append(Word(token, stem, thing, opens and not thing))
        at += length
    return words


def _action(stems: list[str]) -> tuple[int, frozenset[str]]:
    """The longest listed action that starts here, and how many words it takes."""
    for length in (3, 2):
        if len(stems) >= length and (found := _actions().get(" ".join(stems[:length]))):
            return length, found
    for particle in stems[2:6]:  # "turn the lights off"
        if particle in ("on", "off", "out", "down", "away", "back") and (
            found := _actions().get(f"{stems[0]} {particle}")
        ):
            return 1, found
    return 1, _actions().get(stems[0], frozenset())


def _stem(word: str) -> str:
    word = re.sub(r"(?<=\w{2})ies$", "y", word)
    word = re.sub(r"(?<=\w{3})(ing|ed|(?<!s)s)$", "", word)
    return re.sub(r"(?<=\w{2})(\w)(\1|e)$", r"\1", word)


@functools.cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(table("requests")[name].split())


@functools.cache
def _sides() -> dict[str, tuple[str, str]]:
    rows = table("requests")["contrasts"]
    return {word: (row, side) for row in rows for side in row.split() for word in side.split("/")}


@functools.cache
def _things() -> dict[str, frozenset[str]]:
    return _senses({row: row for row in table("requests")["things"]})


@functools.cache
def _actions() -> dict[str, frozenset[str]]:
    return _senses(table("requests")["actions"])


def _senses(rows: dict[str, str]) -> dict[str, frozenset[str]]:
    senses: dict[str, frozenset[str]] = {}
    for sense, names in rows.items():
        for name in names.split(","):
            key = " ".join(map(_stem, name.split()))
            senses[key] = senses.get(key, frozenset()) | {sense}
    return senses
