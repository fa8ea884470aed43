"""Actors and changes, reduced to what a drawing needs."""

from typing import Literal, NamedTuple

from planner.scene.actors import Actor
from planner.scene.changes import Change
from sessions_app.pages.map.glyphs import GLYPHS, glyph_of

Kind = Literal["new", "deleted", "moved", "turned", "changed"]

# Far beyond any level, and small enough that sums and products stay finite.
_FARTHEST = 1e9


class Mark(NamedTuple):
    """One actor. As a JSON array it is a fraction of its size in a level file."""

    name: str
    label: str
    glyph: str
    x: float
    y: float
    z: float
    yaw: float
    length: float
    width: float
    height: float


def mark_of(actor: Actor | None) -> Mark | None:
    """None if there is no actor, or nobody told us where it is."""
    if actor is None or actor.location is None:
        return None
    glyph = glyph_of(actor)
    size = zip(GLYPHS[glyph].size or (0, 0, 0), actor.scale or (1, 1, 1), strict=True)
    yaw = actor.rotation.yaw % 360 if actor.rotation else 0
    numbers = (*actor.location, yaw, *(abs(side * scale) for side, scale in size))
    return Mark(actor.name, actor.title, glyph, *map(_short, numbers))


def _short(number: float) -> float:
    number = round(max(-_FARTHEST, min(_FARTHEST, number)), 1)
    return int(number) if number % 1 == 0 else number


def kind_of(change: Change) -> Kind:
    """The most visible thing that happens to the actor."""
    before, after = change.before, change.after
    if before is None:
        return "new"
    if after is None:
        return "deleted"
    if before.location != after.location:
        return "moved"
    return "turned" if before.rotation != after.rotation else "changed"
