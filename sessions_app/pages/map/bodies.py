"""Actors, reduced to what the browser draws. It has a stand-in shape for each form."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from planner.scene import measures
from planner.scene.actors import Actor, Bounds, asset_name
from planner.scene.level import Level
from planner.scene.selectors import Area
from planner.scene.shapes import Box
from planner.scene.vectors import ONE, UNROTATED, Vec
from planner.scene.wording import one_line
from sessions_app.levels import store

# Far beyond any level, and small enough that sums and products stay finite.
_FARTHEST = 1e9
_LONGEST_LABEL = 200
_CIRCLE_POINTS = 32


def _standing(length: float, width: float, height: float) -> Bounds:
    return Bounds(Vec(-length / 2, -width / 2, 0), Vec(length / 2, width / 2, height))


_CENTRED = Bounds(Vec(-50, -50, -50), Vec(50, 50, 50))
# What a form's size is taken to be, where the level gives none. No edit ever uses these.
_GUESSES = {
    "floor": Bounds(Vec(-50, -50, -10), Vec(50, 50, 0)),
    "wall": _standing(400, 30, 200),
    "fence": _standing(300, 14, 100),
    "door": _standing(24, 110, 210),
    "pillar": _standing(90, 90, 200),
    "statue": _standing(110, 110, 200),
    "crate": _standing(100, 100, 100),
    "barrel": _standing(80, 80, 100),
    "bench": _standing(55, 140, 50),
    "table": _standing(90, 130, 80),
    "stall": _standing(180, 260, 240),
    "lamp": _standing(60, 60, 340),
    "lantern": _standing(30, 30, 45),
    "rock": _standing(130, 130, 80),
    "tree": _standing(240, 240, 300),
    "pine": _standing(220, 220, 400),
    **dict.fromkeys(("cube", "sphere", "cylinder", "cone", "trigger"), _CENTRED),
    "mesh": _standing(100, 100, 100),
}
_BY_CLASS = {
    "PointLight": "bulb",
    "DirectionalLight": "sun",
    "PlayerStart": "start",
    **dict.fromkeys(("SpotLight", "RectLight"), "beam"),
    **dict.fromkeys(("CameraActor", "CineCameraActor"), "camera"),
    **dict.fromkeys(("SkyLight", "SkyAtmosphere", "ExponentialHeightFog"), "air"),
    "PostProcessVolume": "air",
    **dict.fromkeys(("TriggerBox", "TriggerCapsule", "TriggerSphere"), "trigger"),
    **dict.fromkeys(("TriggerVolume", "BlockingVolume"), "trigger"),
}
_BY_WORD = {form: form for form in _GUESSES if form not in ("mesh", "trigger")} | {
    **dict.fromkeys(("ground", "plane", "terrain"), "floor"),
    "column": "pillar",
    "box": "crate",
    "boulder": "rock",
    "bush": "tree",
    "desk": "table",
}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


class Body(NamedTuple):
    """One actor. As a JSON array it is a fraction of its size in a level file."""

    name: str
    label: str
    form: str
    folder: str
    parent: str
    centre: list[float]
    rotation: list[float]
    size: list[float] | None
    """Along its own axes. A light or a marker has none."""
    guessed: int
    key: str | None
    """What its removal will be reported as, if that is not just its name in lower case."""


def body_of(actor: Actor | None, level: Level) -> Body | None:
    """None if there is no actor, or nobody told us where it is."""
    if actor is None or actor.location is None:
        return None
    form, known, rotation = form_of(actor), level.box(actor), actor.rotation or UNROTATED
    guess = None if known else _GUESSES.get(form)
    box = Box.of(guess, actor.location, rotation, actor.scale or ONE) if guess else known
    key = store.key_of(actor.name)
    return Body(
        actor.name,
        one_line(actor.title, _LONGEST_LABEL),
        form,
        actor.folder or "",
        parent.name if actor.parent and (parent := level.get(actor.parent)) else "",
        _short(box.centre if box else actor.location),
        _short(angle % 360 for angle in rotation),
        _short(2 * half for half in box.half) if box else None,
        int(bool(guess) and actor.has_body),
        None if actor.name.isascii() and key == actor.name.lower() else key,
    )


def outline_of(area: Area, level: Level) -> list[list[float]]:
    """Its edge, laid on the floor."""
    (x0, y0, _), (x1, y1, _) = area.corners
    x, y, points = (x0 + x1) / 2, (y0 + y1) / 2, [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]
    if radius := area.radius:
        angles = (math.tau * n / _CIRCLE_POINTS for n in range(_CIRCLE_POINTS))
        points = [(x + radius * math.cos(a), y + radius * math.sin(a)) for a in angles]
    floor = measures.floor_at(level, x, y)
    return [_short((*point, floor.distance if floor else 0)) for point in points]


def form_of(actor: Actor) -> str:
    """By the actor's class, or else its mesh, or else its label."""
    if form := _BY_CLASS.get(actor.actor_class or ""):
        return form
    if not actor.has_body:
        return "point"
    meshes = [part.mesh for part in actor.components or () if part.mesh]
    return _named(asset_name(meshes[0]) if len(meshes) == 1 else actor.title)


@lru_cache(maxsize=1024)
def _named(name: str) -> str:
    """The last known word decides: SM_Tree_Pine is a pine, and SM_FloorLamp a lamp."""
    words = (word.lower() for word in reversed(_WORD.findall(name)))
    return next((_BY_WORD[word] for word in words if word in _BY_WORD), "mesh")


def _short(numbers: Iterable[float]) -> list[float]:
    rounded = (round(max(-_FARTHEST, min(_FARTHEST, number)), 1) for number in numbers)
    return [int(number) if number % 1 == 0 else number for number in rounded]
