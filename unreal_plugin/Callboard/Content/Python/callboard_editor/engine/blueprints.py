"""What a Blueprint class derives from, and which of its variables a level may set."""

from __future__ import annotations

import re
from typing import NamedTuple

import unreal

from . import values

_MOST_VARIABLES = 200
# Python has no list of a class's variables but the one in the documentation of its type.
_DOCUMENTED = re.compile(r"^- ``(.+?)`` \((?:bool|int\d*|uint8|float|double|str|Name)\)", re.M)


class Blueprint(NamedTuple):
    base_classes: list[str]
    variables: list[str]
    """Those that are Instance Editable, and hold a flag, a number or a text."""


_known: dict[str, Blueprint] = {}
_unreadable: set[str] = set()


def of(actor: unreal.Actor) -> Blueprint | None:
    """None for an actor of a class that is written in C++."""
    path = actor.get_class().get_path_name()
    if path.startswith("/Script/"):
        return None
    if path not in _known:
        try:
            _known[path] = Blueprint(_base_classes(path), _variables(actor, path))
        except Exception as error:  # its actors are still worth describing
            if path not in _unreadable:
                unreal.log_warning(f"Callboard cannot list the variables of {path}: {error}")
            _unreadable.add(path)
            _known[path] = Blueprint([], [])
    return _known[path]


def forget() -> None:
    """A Blueprint may have been compiled again."""
    _known.clear()


def _base_classes(path: str) -> list[str]:
    package, _, name = path.rpartition(".")
    registry = unreal.AssetRegistryHelpers.get_asset_registry()
    ancestors = registry.get_ancestor_class_names(unreal.TopLevelAssetPath(package, name))
    names = (str(found.asset_name) for found in ancestors or ())
    return [name for name in names if name not in ("Actor", "Object")]


def _variables(actor: unreal.Actor, path: str) -> list[str]:
    generated = unreal.get_blueprint_generated_types([path.removesuffix("_C")])
    if not isinstance(generated, type):
        return []
    native = next(kind for kind in generated.__mro__ if getattr(unreal, kind.__name__, 0) is kind)
    inherited = set(_DOCUMENTED.findall(native.__doc__ or ""))
    listed = [
        name for name in _DOCUMENTED.findall(generated.__doc__ or "") if name not in inherited
    ]
    found = (_own_name(actor, name) for name in listed[:_MOST_VARIABLES])
    return [name for name in found if name]


def _own_name(actor: unreal.Actor, documented: str) -> str | None:
    """The documentation says is_locked for IsLocked, for bIsLocked and for "Is Locked"."""
    words = documented.title().split("_")
    spellings = ("".join(words), f"b{''.join(words)}", " ".join(words), documented)
    return next((name for name in spellings if values.can_be_set(actor, name)), None)
