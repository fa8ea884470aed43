"""The files of `vocabulary/`, read once and only when a message needs them."""

import functools
import re
import tomllib
from importlib import resources
from typing import Any


@functools.cache
def table(name: str) -> dict[str, Any]:
    file = resources.files(__package__) / "vocabulary" / f"{name}.toml"
    return tomllib.loads(file.read_text("utf-8"))


def cues(name: str, sentence: str) -> set[str]:
    """The cues of one file that occur in a sentence from `text.plain`."""
    return {cue for cue, pattern in _patterns(name).items() if pattern.search(sentence)}


@functools.cache
def _patterns(name: str) -> dict[str, re.Pattern[str]]:
    lists = {key: "|".join(words.split()) for key, words in table(name).get("words", {}).items()}

    def compiled(patterns: list[str]) -> re.Pattern[str]:
        spelled = re.sub(r"\{([a-z]+)\}", lambda slot: f"(?:{lists[slot[1]]})", "|".join(patterns))
        return re.compile(rf"(?<!\S)(?:{spelled})(?!\S)")

    return {cue: compiled(patterns) for cue, patterns in table(name)["cues"].items()}
