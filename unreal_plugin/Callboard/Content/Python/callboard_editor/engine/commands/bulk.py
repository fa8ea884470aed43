"""Commands that carry an entry for each actor: its values, as a level file gives them.

Values are absolute, and one that an entry leaves out is left alone. The same code serves actors
that exist and actors that are being created.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import unreal

from .. import attachment, level, properties, values
from ..edit import Edit
from ..level import CannotApply
from ..targets import Targets
from ..values import Value
from . import components, lighting
from .base import (
    Params,
    Step,
    for_each,
    given,
    in_order,
    listed_rotator,
    listed_vector,
    require_known,
    setting,
)
from .transforms import require_place

_Writer = Callable[[unreal.Actor, Any, Targets], Step]
"""Checks that an actor can take a value, and gives the step that writes it."""


class _Entry(NamedTuple):
    """One actor's values, checked."""

    writing: Step
    parent: str | None
    """Empty detaches it."""
    mobility: str | None


def set_actors(params: Params, targets: Targets) -> Step:
    entries = []
    for entry in map(given, params["actors"]):
        name = entry.pop("name")
        _require_known(entry, targets)
        entries += [(actor, _checked(actor, entry, targets)) for actor in targets.named([name])]
    return lambda edit: _apply(edit, entries, targets)


def spawn_actors(params: Params, targets: Targets) -> Step:
    return in_order(_spawning(given(entry), targets) for entry in params["actors"])


def copy_of(edit: Edit, actor: unreal.Actor, offset: unreal.Vector) -> unreal.Actor:
    """In the original's sublevel, and with its parent."""
    with level.adding_beside(actor):
        made = level.actor_subsystem().duplicate_actor(actor, offset=offset)
    twin = edit.add(made, f"duplicate {level.label_of(actor)}")
    if attachment.parent_of(twin) != attachment.parent_of(actor):
        edit.set(twin, attachment.PARENT, attachment.PARENT.read(actor))
    return twin


def _apply(edit: Edit, entries: Sequence[tuple[unreal.Actor, _Entry]], targets: Targets) -> None:
    """Attachments first, which move nothing. Then values, parents before their children."""
    parents = {
        level.name_of(actor): (actor, targets.one(entry.parent) if entry.parent else None)
        for actor, entry in entries
        if entry.parent is not None
    }
    for actor, _ in parents.values():  # all let go first, so that two can change places
        edit.set(actor, attachment.PARENT, attachment.to(None))
    pairs = [(actor, parent) for actor, parent in parents.values() if parent is not None]
    _set_mobilities(edit, [(a, entry.mobility) for a, entry in entries if entry.mobility], pairs)
    for actor, parent in pairs:
        edit.set(actor, attachment.PARENT, attachment.to(parent))
    for _, entry in attachment.parents_first(entries):
        entry.writing(edit)


def _set_mobilities(
    edit: Edit,
    changes: Sequence[tuple[unreal.Actor, str]],
    attaching: Sequence[tuple[unreal.Actor, unreal.Actor]],
) -> None:
    """Before attaching, since they decide what may hang from what."""
    pairs = list(attaching)
    for actor, _ in changes:
        pairs += [(c, actor) for c in attachment.children_of(actor) if not c.is_child_actor()]
        pairs += [(actor, parent)] if (parent := attachment.parent_of(actor)) is not None else []
    attachment.check_pairs(pairs, {level.name_of(actor): new for actor, new in changes})
    # The engine passes a new mobility on to what is attached, so all the old ones are noted first.
    for actor in attachment.with_descendants(level.by_name(a for a, _ in changes)).values():
        for part in level.components_of(actor):
            edit.remember(actor, values.MOBILITY, part.get_name())
    for actor, new in attachment.parents_first(changes):
        properties.write(edit, actor, properties.MOBILITY, new)


def _spawning(entry: Params, targets: Targets) -> Step:
    wanted_class, original = entry.pop("class"), entry.pop("copyOf", None)
    kind = None if original else targets.assets.actor_class(wanted_class)
    look: Params = {}
    if mesh := entry.pop("meshPath", None):
        targets.assets.load(mesh, unreal.StaticMesh)
        look["mesh"] = mesh
    if material := entry.pop("materialPath", None):
        targets.assets.load(material, unreal.MaterialInterface)
        look["materials"] = [material]
    _require_known(entry, targets)
    if original and not targets.is_own(original):
        targets.one(original)

    def step(edit: Edit) -> None:
        if kind is None:
            actor, wanted = copy_of(edit, targets.one(original), unreal.Vector()), dict(entry)
        else:
            actor, wanted = _new(edit, kind, entry, targets)
        if look:
            wanted["components"] = [{"name": _mesh_part(actor), **look}]
        _apply(edit, [(actor, _checked(actor, wanted, targets))], targets)

    return step


def _new(
    edit: Edit, kind: unreal.Class, entry: Params, targets: Targets
) -> tuple[unreal.Actor, Params]:
    """A new actor, and the values that it still needs."""
    # The editor places an actor as if it were dropped there, and may add a turn of its own.
    wanted = {"location": [0, 0, 0], "rotation": [0, 0, 0], **entry}
    location, rotation = listed_vector(wanted["location"]), listed_rotator(wanted["rotation"])
    with level.adding_beside(targets.one(entry["parent"]) if entry.get("parent") else None):
        made = level.actor_subsystem().spawn_actor_from_class(kind, location, rotation)
    actor = edit.add(made, f"create a {kind.get_name()}")
    if actor.root_component is None:  # it has no place in the world
        del wanted["location"], wanted["rotation"]
    if "intensity" in entry and isinstance(actor.root_component, unreal.LocalLightComponent):
        # The preview is in these units, whatever the project gives a new light.
        units = properties.ROWS["intensityUnits"]
        wanted["properties"] = {units.name: units.default, **given(entry.get("properties", {}))}
    return actor, wanted


def _mesh_part(actor: unreal.Actor) -> str:
    part = values.first(unreal.StaticMeshComponent, level.components_of(actor))
    if part is None:
        kind = actor.get_class().get_name()
        raise CannotApply(f"A {kind} cannot have a mesh; use a StaticMeshActor.")
    return part.get_name()


def _require_known(entry: Params, targets: Targets) -> None:
    require_known(entry, (*_WRITERS, *_TRANSFORM, "parent"))
    if (parent := entry.get("parent")) and not targets.is_own(parent):
        targets.one(parent)


def _checked(actor: unreal.Actor, entry: Params, targets: Targets) -> _Entry:
    steps = [_placing(actor, entry)] if entry.keys() & _TRANSFORM.keys() else []
    steps += [write(actor, entry[key], targets) for key, write in _WRITERS.items() if key in entry]
    mobility = entry.get("properties", {}).get(properties.MOBILITY)
    return _Entry(in_order(steps), entry.get("parent"), mobility)


def _plain(value: Value, convert: Callable[[Any], object]) -> _Writer:
    return lambda actor, new, _: setting(actor, value, convert(new))


def _placing(actor: unreal.Actor, entry: Params) -> Step:
    require_place(actor)

    def step(edit: Edit) -> None:
        parts = zip(_TRANSFORM.items(), values.TRANSFORM.read(actor))  # as its parent has left it
        new = (convert(entry[key]) if key in entry else old for (key, convert), old in parts)
        edit.set(actor, values.TRANSFORM, tuple(new))

    return step


def _properties(actor: unreal.Actor, wanted: Params, _: Targets) -> Step:
    """A null takes a property off the server's list. In the engine there is nothing to write."""
    properties.require(actor, list(given(wanted)))
    changes = [item for item in given(wanted).items() if item[0] != properties.MOBILITY]
    return for_each(changes, lambda edit, change: properties.write(edit, actor, *change))


def _components(actor: unreal.Actor, entries: Iterable[Params], targets: Targets) -> Step:
    return in_order(components.writing(actor, given(entry), targets) for entry in entries)


_TRANSFORM: dict[str, Callable[[Any], object]] = {
    "location": listed_vector,
    "rotation": listed_rotator,
    "scale": listed_vector,
}
_WRITERS: dict[str, _Writer] = {
    "properties": _properties,
    "tags": _plain(values.TAGS, lambda tags: [unreal.Name(tag) for tag in tags]),
    "folder": _plain(values.FOLDER, lambda path: unreal.Name(path or "None")),
    "components": _components,
    "color": lambda actor, new, _: lighting.light_color(actor, new),
    "intensity": lambda actor, new, _: lighting.light_intensity(actor, new),
    "density": lambda actor, new, _: lighting.fog_density(actor, new),
    "exposureCompensation": lambda actor, new, _: lighting.exposure(actor, new),
    "label": _plain(values.LABEL, str),
}
