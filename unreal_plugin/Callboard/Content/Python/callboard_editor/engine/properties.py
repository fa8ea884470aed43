"""An actor's properties: the rows of the server's table that it has, and its Blueprint's variables.

`callboard manage generate_commands` writes the table, properties.json.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import unreal

from . import blueprints, level, values
from .edit import Edit
from .level import CannotApply
from .numbers import single
from .values import Value

MOBILITY = "mobility"
_LONGEST_TEXT = 10_000


class Row(NamedTuple):
    name: str
    unreal: Sequence[str] = ()
    """Where it lives, as Class.property."""
    default: Any = None
    choices: Sequence[str] = ()
    example: str = ""
    """A class that has it."""


_TABLE = json.loads(Path(__file__).with_name("properties.json").read_bytes())
ROWS = {row["name"]: Row(**row) for row in _TABLE}


class _Place(NamedTuple):
    row: Row
    holder: unreal.Object
    value: Value


def read(actor: unreal.Actor, parts: Sequence[unreal.SceneComponent]) -> dict[str, Any]:
    """Of several components that have a property, the first speaks for the actor."""
    found: dict[str, Any] = {}
    for row, holder, value in _places(actor, parts):
        if row.name not in found:
            try:
                found[row.name] = _plain(value.read(holder), row)
            except Exception:
                if row.unreal:
                    raise
                blueprints.forget()  # the variable has been renamed or removed
    return found


def require(actor: unreal.Actor, names: Sequence[str]) -> None:
    held = {place.row.name for place in _places(actor, level.components_of(actor))}
    for name in names:
        if name not in held:
            raise CannotApply(f"{level.label_of(actor)} has no property {name} that can be set.")


def write(edit: Edit, actor: unreal.Actor, name: str, new: object) -> None:
    # Names are taken first, since a write may replace all of a Blueprint's components.
    writes = [
        (
            value,
            _native(new, value.read(holder), name),
            None if holder is actor else holder.get_name(),
        )
        for row, holder, value in _places(actor, level.components_of(actor))
        if row.name == name
    ]
    for value, native, part in writes:
        for companion in values.CHANGED_WITH.get(value, ()):
            if part and companion.fits(level.component(actor, part)):
                edit.remember(actor, companion, part)
        edit.set(actor, value, native, part)


def _places(actor: unreal.Actor, parts: Sequence[unreal.SceneComponent]) -> Iterator[_Place]:
    root = actor.root_component
    for holder in (actor, *parts):
        kind: type = type(holder)
        for row, value in _rows_of(kind):
            # As in the Details panel, an actor's mobility is its root's.
            if row.name != MOBILITY or holder == root:
                yield _Place(row, holder, value)
    if blueprint := blueprints.of(actor):
        for name in blueprint.variables:
            if name not in ROWS:
                yield _Place(Row(name), actor, values.by_path(name))


@cache
def _rows_of(kind: type) -> list[tuple[Row, Value]]:
    places = ((row, place.partition(".")) for row in ROWS.values() for place in row.unreal)
    return [
        (row, values.for_row(path, row.default))
        for row, (owner, _, path) in places
        if issubclass(kind, getattr(unreal, owner))
    ]


def _plain(value: object, row: Row) -> object:
    if isinstance(value, unreal.EnumBase):
        fitting = (c for c in row.choices if getattr(type(value), c.upper(), None) == value)
        return next(fitting, "Other")
    if isinstance(value, bool):
        return value
    if isinstance(value, (int, float)):
        return single(value) if isinstance(value, float) else int(single(value, digits=17))
    return str(value)[:_LONGEST_TEXT]


def _native(new: Any, old: object, name: str) -> object:
    """The new value, in the type of the old one."""
    if isinstance(old, unreal.EnumBase):
        if (choice := getattr(type(old), str(new).upper(), None)) is not None:
            return choice
    elif isinstance(old, bool) or isinstance(new, bool):
        if isinstance(old, bool) and isinstance(new, bool):
            return new
    elif isinstance(old, (int, float)):
        if not isinstance(new, str) and (isinstance(old, float) or new == int(new)):
            return type(old)(new)
    elif isinstance(new, str):
        return unreal.Name(new) if isinstance(old, unreal.Name) else new
    raise CannotApply(f"In this editor, {name} cannot be {json.dumps(new)}.")
