"""Edits to one component of each target."""

from __future__ import annotations

import unreal

from .. import catalogue, level, values
from ..edit import Edit
from ..level import CannotApply
from ..targets import Targets
from .base import Params, Step, for_each
from .transforms import transform_actors, transformed


def modify_component(params: Params, targets: Targets) -> Step:
    actors, name = targets.of(params), params["componentName"]
    # The root component carries the actor's own transform.
    by_root = [actor for actor in actors if level.component(actor, name) == actor.root_component]
    if "visibility" in params:
        for actor in actors:
            _require(actor, name, unreal.MeshComponent, "cannot be shown or hidden")

    def step(edit: Edit) -> None:
        transform_actors(edit, by_root, params)
        for actor in actors:
            if actor not in by_root:
                part = level.component(actor, name)
                for value, new in transformed(part, values.RELATIVE_TRANSFORM, params):
                    edit.set(actor, value, new, name)
            if "visibility" in params:
                edit.set(actor, values.VISIBLE, params["visibility"], name)

    return step


def set_material(params: Params, targets: Targets) -> Step:
    actors, name, slot = targets.of(params), params["componentName"], params.get("materialSlot", 0)
    for actor in actors:
        if level.name_of(actor) not in targets.remeshed:
            _with_slot(actor, name, slot)
    material = catalogue.load(params["materialPath"], unreal.MaterialInterface)

    def change(edit: Edit, actor: unreal.Actor) -> None:
        part = _with_slot(actor, name, slot)
        edit.remember(actor, values.MATERIAL_OVERRIDES, name)
        part.set_material(slot, material)

    return for_each(actors, change)


def set_mesh(params: Params, targets: Targets) -> Step:
    actors, name = targets.of(params), params["componentName"]
    for actor in actors:
        _require(actor, name, unreal.StaticMeshComponent, "is not a static mesh component")
    mesh = catalogue.load(params["meshPath"], unreal.StaticMesh)
    targets.remeshed.update(level.by_name(actors))
    return for_each(actors, lambda edit, actor: edit.set(actor, values.MESH, mesh, name))


def _require(actor: unreal.Actor, name: str, kind: type, otherwise: str) -> None:
    if not isinstance(level.component(actor, name), kind):
        raise CannotApply(f"{name} of {level.label_of(actor)} {otherwise}.")


def _with_slot(actor: unreal.Actor, name: str, slot: int) -> unreal.MeshComponent:
    part = level.component(actor, name)
    if not isinstance(part, unreal.MeshComponent) or slot >= values.slot_count(part):
        raise CannotApply(f"{name} of {level.label_of(actor)} has no material slot {slot}.")
    return part
