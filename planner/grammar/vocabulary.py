"""The grammar's data: lists of words, tables, rules and forms. Each file is read on first use."""

import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

_HOME = files("planner.grammar")


def read(name: str) -> str:
    return _HOME.joinpath(name).read_text("utf-8")


@cache
def folder(name: str) -> dict[str, dict[str, Any]]:
    """The tables of all the files in a folder. Files add to each other's tables."""
    tables: dict[str, dict[str, Any]] = {}
    for path in sorted(_HOME.joinpath(name).iterdir(), key=lambda path: path.name):
        if path.name.endswith(".toml"):
            for key, entries in tomllib.loads(path.read_text("utf-8")).items():
                if twice := tables.setdefault(key, {}).keys() & entries.keys():
                    raise ValueError(f"{path.name} defines {key}.{min(twice)} again")
                tables[key].update(entries)
    return tables


def table(name: str) -> dict[str, Any]:
    return folder("words")[name]


def entries(text: str) -> list[str]:
    return [" ".join(phrase.split()) for phrase in text.split(",") if phrase.strip()]


@cache
def listed(name: str) -> frozenset[str]:
    """A list may take in another by naming it: <move>."""
    found: set[str] = set()
    for phrase in entries(table("lists")[name]):
        found |= listed(phrase[1:-1]) if phrase[0] == "<" else {phrase}
    return frozenset(found)


@cache
def _by_first_word(name: str) -> dict[str, list[list[str]]]:
    phrases: dict[str, list[list[str]]] = {}
    for words in map(str.split, listed(name)):
        phrases.setdefault(words[0], []).append(words)
    return phrases


def phrases_at(name: str, words: Sequence[str], at: int) -> Iterator[int]:
    """The length of each phrase of a list that starts at this word."""
    for phrase in _by_first_word(name).get(words[at], ()) if at < len(words) else ():
        if len(phrase) == 1 or [*words[at : at + len(phrase)]] == phrase:
            yield len(phrase)


def opens_with(name: str, words: Sequence[str], at: int = 0) -> bool:
    return any(phrases_at(name, words, at))


def holds(name: str, words: Sequence[str]) -> bool:
    return any(opens_with(name, words, at) for at in range(len(words)))
