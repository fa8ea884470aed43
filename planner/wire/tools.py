"""Talking to models through tools: their arguments are read loosely, and replies are kept short."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, TypeVar

from pydantic_core import from_json, to_json

SHORT_REPLY = 7_000
"""Bytes of a list in a reply, unless the caller asks for more."""
LONG_REPLY = 24_000

_T = TypeVar("_T")
_from_json = partial(from_json, allow_inf_nan=False)


def fitting(items: Iterable[_T], size: int) -> list[_T]:
    """The first items that fit in so many bytes of JSON. At least one, so that paging moves on."""
    kept: list[_T] = []
    for item in items:
        size -= len(to_json(item, exclude_none=True)) + 1
        if size < 0 and kept:
            break
        kept.append(item)
    return kept


def loosened(
    value: Any, schema: Mapping[str, Any], parse: Callable[[str], Any] = _from_json
) -> Any:
    """Arguments as their schema means them. What still does not fit is left for validation.

    Models and clients write lists, objects and numbers as JSON in a string, one item for a list of
    them, and null or "" for what they mean to leave out.
    """
    kind = schema.get("type")
    if isinstance(value, str) and kind in ("array", "object", "integer", "number", "boolean"):
        try:
            value = parse(value)
        except ValueError:
            if kind != "array" or value.lstrip().startswith(("[", "{")):
                return value
    if kind == "array":
        items = value if isinstance(value, list) else [value]
        return [loosened(item, schema.get("items", {}), parse) for item in items]
    if not isinstance(value, dict) or "properties" not in schema:
        return value
    required = schema.get("required", ())
    return {
        key: loosened(member, schema["properties"].get(key, {}), parse)
        for key, member in value.items()
        if member is not None and (member != "" or key in required)
    }
