"""Mends what dictation leaves: "crate underscore zero two", "move move it"."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from planner.grammar.lexicon import CARDINALS, PHRASES
from planner.grammar.terms import extent
from planner.grammar.words import Word

_STUTTERED = frozenset(p[0] for p, m in PHRASES.items() if len(p) == 1 and m.tag == "verb") - {
    "undo",
    "redo",
    "scale",
    "copy",
}
_SPELLED_PREFIXES = {("b", "p"), ("s", "m"), ("m", "i"), ("s", "k")}


def _digit(word: Word) -> str:
    value = 0 if word.key in ("oh", "o") else CARDINALS.get(word.key, 10)
    return str(value) if value < 10 else ""


def _piece(words: Sequence[Word], i: int) -> tuple[str, int]:
    """What follows an "underscore", and the position after it."""
    digits = [_digit(word) for word in words[i : i + 2]]
    if len(digits) == 2 and digits[0] == "0" and digits[1]:
        return "".join(digits), i + 2
    return (digits[0].zfill(2) if digits[0] else words[i].text), i + 1


def _continues(words: Sequence[Word], i: int) -> bool:
    ahead = words[i : i + 2]
    return len(ahead) == 2 and ahead[0].key == "underscore" and ahead[1].kind in ("word", "numeral")


def with_labels_joined(words: Sequence[Word]) -> Iterator[Word]:
    if all(word.key != "underscore" for word in words):
        yield from words
        return
    i = 0
    while i < len(words):
        spelled = tuple(word.key for word in words[i : i + 2]) in _SPELLED_PREFIXES
        end = i + 1 + spelled
        if words[i].kind != "word" or not _continues(words, end):
            yield words[i]
            i += 1
            continue
        text = "".join(word.text for word in words[i:end])
        text = "M" if text.lower() == "em" else text
        while _continues(words, end):
            piece, end = _piece(words, end + 1)
            text += f"_{piece}"
        yield Word("word", text, text.lower(), words[i].joined, extent(words[i:end]))
        i = end


def without_stutters(words: Sequence[Word]) -> list[Word]:
    """Only a verb is dropped when it comes twice: "two two" and "up up" may be meant."""
    return [
        word
        for word, following in zip_longest(words, words[1:])
        if not (following and word.key == following.key and word.key in _STUTTERED)
    ]
