"""Commands that carry an entry for each actor: its values, as a level file gives them.

Values are absolute, and one that an entry leaves out is left alone. `_WRITERS` has a row for each
key, which serves actors that exist and actors that are being created.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import unreal

from .. import level, values
from ..edit import Edit
from ..level import CannotApply
from ..targets import Targets
from ..values import Value
from . import components, lighting
from .base import (
    Params,
    Step,
    given,
    in_order,
    listed_rotator,
    listed_vector,
    require_known,
    setting,
)
from .transforms import parents_first, require_place

_Writer = Callable[[unreal.Actor, Any, Targets], Step]
"""Checks that an actor can take a value, and gives the step that writes it."""


def set_actors(params: Params, targets: Targets) -> Step:
    writes = []
    for entry in map(given, params["actors"]):
        name = entry.pop("name")
        require_known(entry, _WRITERS)
        writes += [(actor, _writing(actor, entry, targets)) for actor in targets.named([name])]
    return in_order(step for _, step in parents_first(writes))


def spawn_actors(params: Params, targets: Targets) -> Step:
    return in_order(_spawning(given(entry), targets) for entry in params["actors"])


def _spawning(entry: Params, targets: Targets) -> Step:
    kind = targets.assets.actor_class(entry.pop("class"))
    look: Params = {}
    if mesh := entry.pop("meshPath", None):
        targets.assets.load(mesh, unreal.StaticMesh)
        look["mesh"] = mesh
    if material := entry.pop("materialPath", None):
        targets.assets.load(material, unreal.MaterialInterface)
        look["materials"] = [material]
    require_known(entry, _WRITERS)
    # The editor places an actor as if it were dropped there, and may add a turn of its own.
    placed = {"location": [0, 0, 0], "rotation": [0, 0, 0], **entry}
    location, rotation = listed_vector(placed["location"]), listed_rotator(placed["rotation"])

    def step(edit: Edit) -> None:
        made = level.actor_subsystem().spawn_actor_from_class(kind, location, rotation)
        actor = edit.add(made, f"create a {kind.get_name()}")
        wanted: Params = {"label": actor.get_name(), **placed}
        if look:
            wanted["components"] = [{"name": _mesh_part(actor), **look}]
        if actor.root_component is None:  # it has no place in the world
            del wanted["location"], wanted["rotation"]
        _writing(actor, wanted, targets)(edit)

    return step


def _mesh_part(actor: unreal.Actor) -> str:
    part = values.first(unreal.StaticMeshComponent, level.components_of(actor))
    if part is None:
        kind = actor.get_class().get_name()
        raise CannotApply(f"A {kind} cannot have a mesh; use a StaticMeshActor.")
    return part.get_name()


def _writing(actor: unreal.Actor, entry: Params, targets: Targets) -> Step:
    return in_order(
        writer(actor, entry[key], targets) for key, writer in _WRITERS.items() if key in entry
    )


def _plain(value: Value, convert: Callable[[Any], object]) -> _Writer:
    return lambda actor, new, _: setting(actor, value, convert(new))


def _placing(value: Value, convert: Callable[[Any], object]) -> _Writer:
    def writer(actor: unreal.Actor, new: object, targets: Targets) -> Step:
        require_place(actor)
        return _plain(value, convert)(actor, new, targets)

    return writer


def _components(actor: unreal.Actor, entries: Iterable[Params], targets: Targets) -> Step:
    return in_order(components.writing(actor, given(entry), targets) for entry in entries)


_WRITERS: dict[str, _Writer] = {
    "location": _placing(values.LOCATION, listed_vector),
    "rotation": _placing(values.ROTATION, listed_rotator),
    "scale": _placing(values.SCALE, listed_vector),
    "tags": _plain(values.TAGS, lambda tags: [unreal.Name(tag) for tag in tags]),
    "folder": _plain(values.FOLDER, lambda path: unreal.Name(path or "None")),
    "components": _components,
    "color": lambda actor, new, _: lighting.light_color(actor, new),
    "intensity": lambda actor, new, _: lighting.light_intensity(actor, new),
    "density": lambda actor, new, _: lighting.fog_density(actor, new),
    "exposureCompensation": lambda actor, new, _: lighting.exposure(actor, new),
    "label": _plain(values.LABEL, str),
}
