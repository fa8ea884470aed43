"""Commands that add actors to the level or take them away."""

from __future__ import annotations

import re

from .. import level, values
from ..edit import Edit
from ..level import CannotApply
from ..targets import Targets
from .base import Params, Step, for_each, vector
from .bulk import spawn_actors

_AXES = {"location": "xyz", "rotation": ("pitch", "yaw", "roll"), "scale": "xyz"}


def spawn(params: Params, targets: Targets) -> Step:
    entry = {
        "class": params["actorClass"],
        **{key: params.get(key) for key in ("meshPath", "color", "intensity")},
        **{key: [params[key][axis] for axis in _AXES[key]] for key in _AXES if key in params},
    }
    label, count = params.get("label"), params.get("count", 1)
    labels = [f"{label}_{n:02}" if label and count > 1 else label for n in range(1, count + 1)]
    return spawn_actors({"actors": [{**entry, "label": each} for each in labels]}, targets)


def duplicate(params: Params, targets: Targets) -> Step:
    numbers = range(1, params.get("count", 1) + 1)
    copies = [(actor, number) for actor in targets.of(params) for number in numbers]
    labels = params.get("labels") or [None] * len(copies)
    if len(labels) != len(copies):
        raise CannotApply(f"The plan has {len(labels)} labels for {len(copies)} copies.")

    def step(edit: Edit) -> None:
        for (actor, number), label in zip(copies, labels):
            original = level.label_of(actor)
            stem = re.sub(r"_\d+$", "", original)
            offset = vector(params.get("offset"), times=number)
            made = level.actor_subsystem().duplicate_actor(actor, offset=offset)
            twin = edit.add(made, f"duplicate {original}")
            edit.set(twin, values.LABEL, label or f"{stem}_{number:02}")

    return step


def delete(params: Params, targets: Targets) -> Step:
    actors = targets.of(params)
    targets.note_deleted(actors)
    return for_each(actors, Edit.destroy)
