"""Keeps API keys out of stored JSON."""

from collections.abc import Iterator, Mapping
from typing import Any

from planner.providers import redact


def redact_within(value: Any) -> Any:
    """`value` with every text in it redacted, and its shape unchanged."""
    # A large selection holds thousands of texts and hardly ever a key, so look once first.
    everything = "\n".join(_texts(value))
    return value if redact(everything) == everything else _redacted(value)


def _texts(value: object) -> Iterator[str]:
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            yield item
        elif isinstance(item, list | tuple):
            pending += item
        elif isinstance(item, Mapping):
            pending += item.keys()
            pending += item.values()


def _redacted(value: object) -> object:
    if isinstance(value, str):
        return redact(value)
    if isinstance(value, list | tuple):
        return [_redacted(item) for item in value]
    if isinstance(value, Mapping):
        return {_redacted(key): _redacted(item) for key, item in value.items()}
    return value
