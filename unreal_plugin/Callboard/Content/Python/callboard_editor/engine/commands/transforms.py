"""Moving, turning and resizing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

import unreal

from .. import level, values
from ..edit import Edit
from ..level import CannotApply
from ..targets import Targets
from ..values import Value
from .base import Params, Step, vector

_Change = TypeVar("_Change")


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
    moves = [(actor, transformed(actor, values.WORLD_TRANSFORM, params)) for actor in actors]
    for actor, changes in parents_first(moves):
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


def parents_first(
    changes: Sequence[tuple[unreal.Actor, _Change]],
) -> list[tuple[unreal.Actor, _Change]]:
    if len(changes) < 2:
        return list(changes)
    depths: dict[str, int] = {}
    return sorted(changes, key=lambda change: _depth(change[0], depths))


def _depth(actor: unreal.Actor | None, known: dict[str, int]) -> int:
    """Remembers each ancestor's too, so that a long chain of attachments is walked once."""
    chain = []
    while actor is not None and actor.get_path_name() not in known:
        chain.append(actor.get_path_name())
        actor = actor.get_attach_parent_actor()
    depth = 0 if actor is None else known[actor.get_path_name()]
    for path in reversed(chain):
        depth += 1
        known[path] = depth
    return depth
