"""Typo repair that would rather give up than turn one real word into another."""

import re
from collections import defaultdict

from rapidfuzz.distance import OSA

from planner.grammar.lexicon import CARDINALS, KNOWN_WORDS, MULTIPLES, PHRASES, UNITS, read

_SHORTEST = 4
_DRAWN_OUT = re.compile(r"(.)\1{2,}")
_TAGS = {"verb", "dir", "angle", "spin", "field", "degree", "keyword", "ref", "sign", "class"}
_TAGS |= {"noun", "shape", "visible", "beside"}
REPAIRABLE = frozenset(
    word
    for word in (
        *(p[0] for p, m in PHRASES.items() if len(p) == 1 and m.tag in _TAGS and m.form != "past"),
        *(*CARDINALS, *MULTIPLES, *UNITS, "please", "again", "except", "hundred", "axis", "half"),
        *("should", "between", "around", "evenly"),
    )
    if len(word) >= _SHORTEST
)
# English words one slip away from a repairable word: "movie" is no typo of "move".
_REAL_WORDS = frozenset(
    line for line in read("real-words.txt").splitlines() if not line.startswith("#")
)


def _shortenings(word: str) -> set[str]:
    return {word, *(word[:i] + word[i + 1 :] for i in range(len(word)))}


_BY_SHORTENING: dict[str, set[str]] = defaultdict(set)
for _word in REPAIRABLE:
    for _short in _shortenings(_word):
        _BY_SHORTENING[_short].add(_word)


def neighbours(word: str) -> set[str]:
    """The repairable words that are one slip of the finger away."""
    near = {known for short in _shortenings(word) for known in _BY_SHORTENING.get(short, ())}
    return {known for known in near if OSA.distance(word, known) == 1}


def _sense(word: str) -> object:
    meaning = PHRASES.get((word,))
    return UNITS.get(word) or (meaning if meaning and meaning.tag != "noun" else word)


def repair(word: str) -> str:
    """The word that was meant, if there is just one; otherwise the word as it came."""
    if word in KNOWN_WORDS or word in _REAL_WORDS:
        return word
    if not (_SHORTEST <= len(word) <= 20 and word.isalpha()):
        return word
    if _DRAWN_OUT.search(word):  # "plsss", "uuup"
        plain = (_DRAWN_OUT.sub(r"\1" * n, word) for n in (1, 2))
        return next((known for known in plain if known in KNOWN_WORDS), word)
    near = neighbours(word)
    # Swapped letters are the likeliest slip. A changed letter in a short word is no evidence.
    likely = {known for known in near if sorted(known) == sorted(word)} or {
        known for known in near if len(known) != len(word) or len(word) > 5
    }
    return min(likely) if len({_sense(known) for known in likely}) == 1 else word
