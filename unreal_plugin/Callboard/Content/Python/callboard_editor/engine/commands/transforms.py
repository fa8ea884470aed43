"""Moving, turning and resizing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import unreal

from .. import level, values
from ..attachment import parents_first
from ..edit import Edit
from ..level import CannotApply
from ..targets import Targets
from .base import Params, Step, vector


def modify_actor(params: Params, targets: Targets) -> Step:
    actors = targets.of(params)
    for actor in actors:
        require_place(actor)
    return lambda edit: transform_actors(edit, actors, params)


def require_place(actor: unreal.Actor) -> None:
    if actor.root_component is None:
        raise CannotApply(f"{level.label_of(actor)} has no place in the world to change.")


def transform_actors(edit: Edit, actors: Sequence[unreal.Actor], params: Params) -> None:
    # An attached actor follows its parent. So that it does not move twice, every destination is
    # worked out first, and parents go before their children.
    moves = [(actor, transformed(values.TRANSFORM.read(actor), params)) for actor in actors]
    for actor, new in parents_first(moves):
        edit.set(actor, values.TRANSFORM, new)


def transformed(old: Sequence[Any], params: Params) -> tuple[Any, Any, Any]:
    """A location, a rotation and a scale, with an action's changes."""
    location, rotation, scale = old
    if "deltaLocation" in params:
        location = _added(location, params["deltaLocation"])
    if "deltaRotation" in params:
        rotation = _turned(rotation, params["deltaRotation"])
    if "scale" in params:
        scale = vector(params["scale"])
    elif "deltaScale" in params:
        scale = _added(scale, params["deltaScale"])
    return location, rotation, scale


def _added(old: unreal.Vector, by: Params) -> unreal.Vector:
    return unreal.Vector(old.x + by["x"], old.y + by["y"], old.z + by["z"])


def _turned(old: unreal.Rotator, by: Params) -> unreal.Rotator:
    return unreal.Rotator(
        pitch=old.pitch + by["pitch"], yaw=old.yaw + by["yaw"], roll=old.roll + by["roll"]
    )
