"""Keeps keys out of text that is logged, queued or shown."""

import json
import re
from collections.abc import Mapping
from typing import Any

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
            text = text.replace(key, _HIDDEN).replace(_escaped(key), _HIDDEN)
    return text


def redact_within(value: Any) -> Any:
    """`value` with every text in it redacted, and its shape unchanged."""
    # A large selection holds thousands of texts and hardly ever a key, so look once first.
    return _redacted(value) if _may_hold_a_key(value) else value


def _redacted(value: object) -> object:
    if isinstance(value, str):
        return redact(value)
    if isinstance(value, list | tuple):
        return [_redacted(item) for item in value]
    if isinstance(value, Mapping):
        return {_redacted(key): _redacted(item) for key, item in value.items()}
    return value


def _may_hold_a_key(value: object) -> bool:
    """False only if `redact` would change no text within this JSON value."""
    secrets = [key for key in keys.known() if len(key) >= _MIN_SECRET_LENGTH]
    if not secrets:
        return False
    dumped = json.dumps(value, default=str)
    return any(key in dumped or _escaped(key) in dumped for key in map(_escaped, secrets))


def _escaped(text: str) -> str:
    return json.dumps(text)[1:-1]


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
