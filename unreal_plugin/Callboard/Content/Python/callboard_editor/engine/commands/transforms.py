"""Moving, turning and resizing."""

from __future__ import annotations

from collections.abc import Sequence

import unreal

from .. import level, values
from ..edit import Edit
from ..level import CannotApply
from ..targets import Targets
from ..values import Value
from .base import Params, Step, vector


def modify_actor(params: Params, targets: Targets) -> Step:
    actors = targets.of(params)
    for actor in actors:
        if actor.root_component is None:
            raise CannotApply(f"{level.label_of(actor)} has no place in the world to change.")
    return lambda edit: transform_actors(edit, actors, params)


def transform_actors(edit: Edit, actors: Sequence[unreal.Actor], params: Params) -> None:
    # An attached actor follows its parent. So that it does not move twice, every destination is
    # worked out first, and parents go before their children.
    moves = [
        (actor, transformed(actor, values.WORLD_TRANSFORM, params))
        for actor in sorted(actors, key=_depth)
    ]
    for actor, changes in moves:
        for value, new in changes:
            edit.set(actor, value, new)


def transformed(
    holder: unreal.Object, transform: Sequence[Value], params: Params
) -> list[tuple[Value, object]]:
    """The parts of a transform that change, each with its new value."""
    location, rotation, scale = transform
    changes: list[tuple[Value, object]] = []
    if "deltaLocation" in params:
        changes.append((location, _added(location.read(holder), params["deltaLocation"])))
    if "deltaRotation" in params:
        changes.append((rotation, _turned(rotation.read(holder), params["deltaRotation"])))
    if "scale" in params:
        changes.append((scale, vector(params["scale"])))
    elif "deltaScale" in params:
        changes.append((scale, _added(scale.read(holder), params["deltaScale"])))
    return changes


def _added(old: unreal.Vector, by: Params) -> unreal.Vector:
    return unreal.Vector(old.x + by["x"], old.y + by["y"], old.z + by["z"])


def _turned(old: unreal.Rotator, by: Params) -> unreal.Rotator:
    return unreal.Rotator(
        pitch=old.pitch + by["pitch"], yaw=old.yaw + by["yaw"], roll=old.roll + by["roll"]
    )


def _depth(actor: unreal.Actor) -> int:
    parent = actor.get_attach_parent_actor()
    return 0 if parent is None else 1 + _depth(parent)
