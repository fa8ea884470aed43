"""Edits to one component of each target."""

from __future__ import annotations

from collections.abc import Sequence
from typing import cast

import unreal

from .. import level, values
from ..description import UNMOVED, path_of
from ..edit import Edit
from ..level import CannotApply
from ..targets import Targets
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
from .transforms import transform_actors, transformed

_RELATIVE = {
    "location": (values.RELATIVE_LOCATION, listed_vector),
    "rotation": (values.RELATIVE_ROTATION, listed_rotator),
    "scale": (values.RELATIVE_SCALE, listed_vector),
}


def modify_component(params: Params, targets: Targets) -> Step:
    actors, name = targets.of(params), params["componentName"]
    by_root = [actor for actor in actors if _is_root(actor, name)]
    if "visibility" in params:
        for actor in actors:
            _require(actor, name, unreal.MeshComponent, "cannot be shown or hidden")

    def step(edit: Edit) -> None:
        if params.keys() & {"deltaLocation", "deltaRotation", "deltaScale", "scale"}:
            transform_actors(edit, by_root, params)
        for actor in actors:
            if not _is_root(actor, name):
                part = level.component(actor, name)
                old = [value.read(part) for value in values.RELATIVE_TRANSFORM]
                for value, was, new in zip(
                    values.RELATIVE_TRANSFORM, old, transformed(old, params)
                ):
                    if new is not was:
                        edit.set(actor, value, new, name)
            if "visibility" in params:
                edit.set(actor, values.VISIBLE, params["visibility"], name)

    return step


def set_material(params: Params, targets: Targets) -> Step:
    actors, name, slot = targets.of(params), params["componentName"], params.get("materialSlot", 0)
    for actor in actors:
        if level.name_of(actor) not in targets.remeshed:
            _with_slot(actor, name, slot)
    material = targets.assets.load(params["materialPath"], unreal.MaterialInterface)
    return for_each(actors, lambda edit, actor: _put_material(edit, actor, name, slot, material))


def set_mesh(params: Params, targets: Targets) -> Step:
    name, path = params["componentName"], params["meshPath"]
    return in_order(_mesh(actor, name, path, targets) for actor in targets.of(params))


def writing(actor: unreal.Actor, entry: Params, targets: Targets) -> Step:
    """Gives one component the values of its entry in a level file."""
    require_known(entry, ("name", "class", "mesh", "materials", "visible", "relative"))
    name, steps = entry["name"], []
    # The mesh goes first, since it decides how many material slots there are.
    if "mesh" in entry:
        steps.append(_mesh(actor, name, entry["mesh"], targets))
    if "materials" in entry:
        steps.append(_materials(actor, name, entry["materials"], targets))
    if "visible" in entry:
        _require(actor, name, unreal.MeshComponent, "cannot be shown or hidden")
        steps.append(setting(actor, values.VISIBLE, entry["visible"], name))
    if "relative" in entry:
        steps.append(_relative(actor, name, given(entry["relative"])))
    return in_order(steps)


def _mesh(actor: unreal.Actor, name: str, path: str, targets: Targets) -> Step:
    _require(actor, name, unreal.StaticMeshComponent, "is not a static mesh component")
    targets.remeshed.add(level.name_of(actor))
    mesh = targets.assets.load(path, unreal.StaticMesh) if path else None
    return setting(actor, values.MESH, mesh, name)


def _materials(actor: unreal.Actor, name: str, paths: Sequence[str], targets: Targets) -> Step:
    """Only slots that differ are written, so the others go on following their mesh."""

    def differing() -> dict[int, unreal.MaterialInterface | None]:
        # By path, since a material that was made in the level cannot be loaded.
        part = _with_slot(actor, name, 0)
        return {
            slot: targets.assets.load(path, unreal.MaterialInterface) if path else None
            for slot, path in enumerate(paths)
            if path != path_of(part.get_material(slot))
        }

    def step(edit: Edit) -> None:
        for slot, material in differing().items():
            _put_material(edit, actor, name, slot, material)

    for slot in differing():
        if level.name_of(actor) not in targets.remeshed:
            _with_slot(actor, name, slot)
    return step


def _put_material(
    edit: Edit, actor: unreal.Actor, name: str, slot: int, material: unreal.MaterialInterface | None
) -> None:
    part = _with_slot(actor, name, slot)
    edit.remember(actor, values.MATERIAL_OVERRIDES, name)
    # The stub leaves it out, but the engine takes None for any object.
    part.set_material(slot, cast("unreal.MaterialInterface", material))
    if material is None and (own := path_of(part.get_material(slot))):
        raise CannotApply(
            f"Slot {slot} of {level.label_of(actor)} cannot be empty, since its mesh has a material"
            f" of its own. Ask for that one: {own}."
        )


def _relative(actor: unreal.Actor, name: str, placement: Params) -> Step:
    require_known(placement, _RELATIVE)
    if not _is_root(actor, name):
        return in_order(
            setting(actor, value, convert(placement[key]), name)
            for key, (value, convert) in _RELATIVE.items()
            if key in placement
        )
    if {**UNMOVED, **placement} != UNMOVED:
        raise CannotApply(f"{name} is the root of {level.label_of(actor)}: move the actor instead.")
    return in_order(())


def _is_root(actor: unreal.Actor, name: str) -> bool:
    """The root component carries the actor's own transform."""
    return level.component(actor, name) == actor.root_component


def _require(actor: unreal.Actor, name: str, kind: type, otherwise: str) -> None:
    if not isinstance(level.component(actor, name), kind):
        raise CannotApply(f"{name} of {level.label_of(actor)} {otherwise}.")


def _with_slot(actor: unreal.Actor, name: str, slot: int) -> unreal.MeshComponent:
    part = level.component(actor, name)
    if not isinstance(part, unreal.MeshComponent) or slot >= values.slot_count(part):
        raise CannotApply(f"{name} of {level.label_of(actor)} has no material slot {slot}.")
    return part
