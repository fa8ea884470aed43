"""Keeps API keys out of stored JSON."""

from collections.abc import Mapping
from typing import Any

from planner.providers import redact
from planner.providers.redaction import may_hold_a_key


def redact_within(value: Any) -> Any:
    """`value` with every text in it redacted, and its shape unchanged."""
    # A large selection holds thousands of texts and hardly ever a key, so look once first.
    return _redacted(value) if may_hold_a_key(value) else value


def _redacted(value: object) -> object:
    if isinstance(value, str):
        return redact(value)
    if isinstance(value, list | tuple):
        return [_redacted(item) for item in value]
    if isinstance(value, Mapping):
        return {_redacted(key): _redacted(item) for key, item in value.items()}
    return value
