"""Puts idioms into plain words: "apply an offset of" is "move by"."""

from collections.abc import Iterator, Sequence

from planner.grammar.lexicon import PARAPHRASES
from planner.grammar.terms import extent
from planner.grammar.words import Word

_REACH = {idiom[0]: len(idiom) for idiom in sorted(PARAPHRASES, key=len)}


def in_plain_words(words: Sequence[Word]) -> Iterator[Word]:
    keys, i = [word.key.replace("'", "") for word in words], 0
    while i < len(words):
        ends = range(min(i + _REACH.get(keys[i], 0), len(words)), i, -1)
        end = next((end for end in ends if tuple(keys[i:end]) in PARAPHRASES), None)
        if end is None:
            yield words[i]
            i += 1
            continue
        typed = extent(words[i:end])
        for text in PARAPHRASES[tuple(keys[i:end])].split():
            yield Word("numeral" if text.isdecimal() else "word", text, text, typed=typed)
        i = end
