"""Keeps keys out of text that is logged, queued or shown."""

import json
import re

from planner.providers import keys

_HIDDEN = "[redacted]"
# Local servers take placeholders such as "x" or "ollama". Hiding those would garble prompts.
_MIN_SECRET_LENGTH = 8
_MAX_QUOTE_LENGTH = 300
_ENDS = 4
_MASK = re.compile(r"\*\*|••|\w(?:\.\.\.|…)\w")


def redact(text: str, *, ask_database: bool = True) -> str:
    """The text without any key from the environment or a store."""
    for key in sorted(keys.known(ask_database=ask_database), key=len, reverse=True):
        if len(key) >= _MIN_SECRET_LENGTH:
            text = text.replace(key, _HIDDEN).replace(json.dumps(key)[1:-1], _HIDDEN)
    return text


def quote(text: str, key: str | None) -> str:
    """A provider's words as one short line. Providers echo keys whole, clipped or masked."""
    words = redact(text)[: _MAX_QUOTE_LENGTH * 2].split()
    line = " ".join(_HIDDEN if key and _betrays(word, key) else word for word in words)
    return "".join(filter(str.isprintable, line))[:_MAX_QUOTE_LENGTH].rstrip(".")


def _betrays(word: str, key: str) -> bool:
    if len(key) < _MIN_SECRET_LENGTH:
        return key == word.strip("\"'`.,:;()[]")
    run = _MIN_SECRET_LENGTH
    return (
        bool(_MASK.search(word))
        or key[:_ENDS] in word
        or key[-_ENDS:] in word
        or any(word[start : start + run] in key for start in range(len(word) - run + 1))
    )
