"""The vocabulary, loaded from the TOML files beside this module."""

import tomllib
from collections.abc import Iterator
from importlib.resources import files
from typing import Any, NamedTuple

_FOLDER = files(__package__) / "vocabulary"


class Meaning(NamedTuple):
    tag: str
    value: str = ""
    form: str = ""  # "past" or "ing" for an inflected verb, "plural" for a noun


def read(name: str) -> str:
    return (_FOLDER / name).read_text("utf-8")


def entries() -> Iterator[tuple[tuple[str, ...], Meaning]]:
    """Every phrase that the files spell out."""
    for name in ("edits.toml", "sentences.toml", "things.toml"):
        for tag, table in tomllib.loads(read(name)).items():
            for value, text in table.items() if isinstance(table, dict) else [("", table)]:
                for phrase in [text] if text == "," else text.split(","):
                    yield tuple(phrase.split()), Meaning(tag, value)


def _inflections(
    phrase: tuple[str, ...], meaning: Meaning
) -> Iterator[tuple[tuple[str, ...], Meaning]]:
    first, last = phrase[0], phrase[-1]
    if meaning.tag == "verb" and len(first) > 2 and first != "paint":  # "painted" names materials
        closed = first[-1] in "bgmnpt" and first[-2] in "aeiou" and first[-3] not in "aeiou"
        stem = first + first[-1] if closed and len(first) < 5 else first.removesuffix("e")
        past = stem[:-1] + "ied" if stem[-1] == "y" else stem + "ed"
        yield (past, *phrase[1:]), meaning._replace(form="past")
        yield (stem + "ing", *phrase[1:]), meaning._replace(form="ing")
    elif meaning.tag in ("noun", "class", "solid"):
        plural = last + ("es" if last.endswith(("s", "x", "ch", "sh")) else "s")
        yield (*phrase[:-1], plural), meaning._replace(form="plural")


_SPELLED = dict(entries())
PHRASES = {
    phrase: meaning for entry in _SPELLED.items() for phrase, meaning in _inflections(*entry)
} | _SPELLED
# For each first word, the length of the longest phrase that starts with it.
REACH = {phrase[0]: len(phrase) for phrase in sorted(PHRASES, key=len)}

PARAPHRASES: dict[tuple[str, ...], str] = {
    tuple(idiom.split()): plain
    for plain, idioms in tomllib.loads(read("paraphrases.toml")).items()
    for idiom in idioms.split(",")
}

_TABLES: dict[str, dict[str, Any]] = tomllib.loads(read("tables.toml"))
CARDINALS: dict[str, int] = _TABLES["cardinals"]
HOMOPHONES: dict[str, int] = _TABLES["homophones"]
FRACTIONS: dict[str, int] = _TABLES["fractions"]
MULTIPLES: dict[str, float] = _TABLES["multiples"]
SYNONYMS: dict[str, str] = _TABLES["synonyms"]
COLOURS: dict[str, str] = _TABLES["colours"]
TIMES_OF_DAY: dict[str, list[float]] = _TABLES["times_of_day"]
WEATHERS: dict[str, list[float]] = _TABLES["weathers"]
OPERATORS = frozenset(" ".join(_TABLES["operators"].values()).split())
FINISHES = frozenset(_TABLES["materials"]["finishes"].split())
SUBSTANCES = frozenset(_TABLES["materials"]["substances"].split())
FINITE_VERBS = frozenset(_TABLES["statements"]["finite_verbs"].split())
OCCASIONS = frozenset(_TABLES["statements"]["occasions"].split())
DEADLINES = frozenset(map(str.strip, _TABLES["statements"]["deadlines"].split(",")))
PAST_TIMES = frozenset(map(str.strip, _TABLES["statements"]["past_times"].split(",")))
UNITS: dict[str, tuple[str, float]] = {
    spelling: (base, size)
    for base, size, spellings in _TABLES["units"].values()
    for spelling in spellings.split()
}
KNOWN_WORDS = frozenset(
    {word for phrase in PHRASES for word in phrase}
    | {*CARDINALS, *FRACTIONS, *MULTIPLES, *UNITS, "hundred", "thousand"}
)
