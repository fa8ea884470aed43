"""Commands that add actors to the level or take them away."""

from __future__ import annotations

import re

import unreal

from .. import catalogue, level, values
from ..edit import Edit
from ..level import CannotApply
from ..targets import Targets
from .base import Params, Step, for_each, rotator, vector
from .lighting import adjust_light


def spawn(params: Params, targets: Targets) -> Step:
    kind, count = catalogue.actor_class(params["actorClass"]), params.get("count", 1)
    location, rotation = vector(params.get("location")), rotator(params.get("rotation"))
    mesh = catalogue.load(params["meshPath"], unreal.StaticMesh) if "meshPath" in params else None

    def create(edit: Edit, number: int) -> None:
        made = level.actor_subsystem().spawn_actor_from_class(kind, location, rotation)
        actor = edit.add(made, f"create a {kind.get_name()}")
        # The editor places an actor as if it were dropped there, and may add a turn of its own.
        edit.set(actor, values.LOCATION, location)
        edit.set(actor, values.ROTATION, rotation)
        if "scale" in params:
            edit.set(actor, values.SCALE, vector(params["scale"]))
        if mesh is not None:
            edit.set(actor, values.MESH, mesh, _mesh_part(actor))
        adjust_light(edit, actor, params)
        label = params.get("label")
        numbered = f"{label}_{number:02}" if label and count > 1 else label
        edit.set(actor, values.LABEL, numbered or actor.get_name())

    return for_each(range(1, count + 1), create)


def _mesh_part(actor: unreal.Actor) -> str:
    part = values.first(unreal.StaticMeshComponent, level.components_of(actor))
    if part is None:
        kind = actor.get_class().get_name()
        raise CannotApply(f"A {kind} cannot have a mesh; use a StaticMeshActor.")
    return part.get_name()


def duplicate(params: Params, targets: Targets) -> Step:
    def copy(edit: Edit, actor: unreal.Actor) -> None:
        label = level.label_of(actor)
        stem = re.sub(r"_\d+$", "", label)
        for number in range(1, params.get("count", 1) + 1):
            offset = vector(params.get("offset"), times=number)
            made = level.actor_subsystem().duplicate_actor(actor, offset=offset)
            edit.set(edit.add(made, f"duplicate {label}"), values.LABEL, f"{stem}_{number:02}")

    return for_each(targets.of(params), copy)


def delete(params: Params, targets: Targets) -> Step:
    actors = targets.of(params)
    targets.deleted.update(level.by_name(actors))
    return for_each(actors, Edit.destroy)
