"""Layout commands name an arrangement. Code does the arithmetic; the editor gets plain moves."""

import cmath
import math
from collections.abc import Iterable, Sequence
from typing import Annotated, ClassVar, Literal, TypeVar

from pydantic import Field

from planner.scene.actors import Actor
from planner.scene.commands import Command, ModifyActor, Targeted, Tier
from planner.scene.commands.base import merged
from planner.scene.level import CannotApply, Level
from planner.scene.vectors import AXES, ZERO, Axis, Rot, Vec
from planner.wire.shapes import Integer, Number, Text

T = TypeVar("T")
Positive = Annotated[Number, Field(gt=0)]
Moves = Iterable[ModifyActor | None]


class Layout(Targeted):
    tier = Tier.LAYOUT
    fewest: ClassVar[int] = 1

    def arrange(self, actors: list[Actor], level: Level) -> Moves:
        raise NotImplementedError

    def expand(self, level: Level) -> list[Command]:
        """The editor commands that do it; none for actors that are already in place."""
        actors = level.resolve(self.names())
        if len(actors) < self.fewest:
            raise CannotApply(f"That needs at least {self.fewest} selected or named actor(s).")
        return merged(filter(None, self.arrange(actors, level)))


def _known(value: T | None, actor: Actor, what: str) -> T:
    if value is None:
        raise CannotApply(f"I cannot see the {what} of {actor.title}. Select it and ask again.")
    return value


def _place(actor: Actor) -> Vec:
    return _known(actor.location, actor, "location")


def _move(actor: Actor, by: Vec) -> ModifyActor | None:
    return ModifyActor(actor_names=(actor.name,), delta_location=by) if by else None


def _move_to(actor: Actor, place: Vec) -> ModifyActor | None:
    return _move(actor, place - _place(actor))


def _slide(actor: Actor, axis: Axis, value: float) -> ModifyActor | None:
    return _move(actor, Vec.along(axis, value - _place(actor)[axis]))


def _turn_to(actor: Actor, rotation: Rot) -> ModifyActor | None:
    turn = rotation - _known(actor.rotation, actor, "rotation")
    return ModifyActor(actor_names=(actor.name,), delta_rotation=turn) if turn else None


def _resize(actor: Actor, scale: Vec) -> ModifyActor | None:
    return ModifyActor(actor_names=(actor.name,), scale=scale) if scale != actor.scale else None


def _one(level: Level, name: str) -> Actor:
    actors = level.resolve([name])
    if len(actors) > 1:
        raise CannotApply(f"{len(actors)} actors are labelled {name}. Which one do you mean?")
    return actors[0]


def _middle(actors: Sequence[Actor]) -> Vec:
    return sum(map(_place, actors), ZERO) * (1 / len(actors))


def _bearing(offset: Vec) -> float:
    return math.atan2(offset.y, offset.x) % math.tau


def _best_start(offsets: Sequence[Vec], start_angle: float) -> int:
    """Which of these, in order around a ring, takes its first place for the least travel."""
    step = math.tau / len(offsets)
    fit = sum(complex(o.x, o.y) * cmath.rect(1, -step * n) for n, o in enumerate(offsets))
    return round((math.radians(start_angle) - cmath.phase(fit)) / step) % len(offsets)


def _nearest(value: float, step: float) -> float:
    """Halves round up, as in the editor's own grid snapping."""
    return math.floor(value / step + 0.5) * step


class PlaceAt(Layout):
    """Put actors at a world position. A coordinate that is left out stays as it is."""

    name = "layout.placeAt"

    x: Number | None = None
    y: Number | None = None
    z: Number | None = None

    def arrange(self, actors: list[Actor], level: Level) -> Moves:
        return (_move_to(a, _place(a).having(self.x, self.y, self.z)) for a in actors)


class MoveLocal(Layout):
    """Move each actor along its own axes: x is where it faces."""

    name = "layout.moveLocal"

    offset: Vec

    def arrange(self, actors: list[Actor], level: Level) -> Moves:
        return (_move(a, _known(a.rotation, a, "rotation").to_world(self.offset)) for a in actors)


class RotateTo(Layout):
    """Set a world rotation. An angle that is left out stays as it is."""

    name = "layout.rotateTo"

    pitch: Number | None = None
    yaw: Number | None = None
    roll: Number | None = None

    def arrange(self, actors: list[Actor], level: Level) -> Moves:
        for actor in actors:
            now = _known(actor.rotation, actor, "rotation")
            angles = zip(now, (self.pitch, self.yaw, self.roll), strict=True)
            yield _turn_to(actor, Rot(*(old if new is None else new for old, new in angles)))


class ScaleBy(Layout):
    """Multiply each actor's scale."""

    name = "layout.scaleBy"

    factor: Vec

    def arrange(self, actors: list[Actor], level: Level) -> Moves:
        return (_resize(a, _known(a.scale, a, "scale") * self.factor) for a in actors)


class ScaleTo(Layout):
    """Set the scale on some axes. An axis that is left out stays as it is."""

    name = "layout.scaleTo"

    x: Number | None = None
    y: Number | None = None
    z: Number | None = None

    def arrange(self, actors: list[Actor], level: Level) -> Moves:
        for actor in actors:
            all_given = None not in (self.x, self.y, self.z)
            old = ZERO if all_given else _known(actor.scale, actor, "scale")
            yield _resize(actor, old.having(self.x, self.y, self.z))


class Align(Layout):
    """Give actors one coordinate on an axis: the anchor's, or else their min, max or mean."""

    name = "layout.align"

    axis: Axis
    anchor: Text | None = None
    to: Literal["min", "max", "mean"] = "mean"

    def arrange(self, actors: list[Actor], level: Level) -> Moves:
        values = [_place(actor)[self.axis] for actor in actors]
        value = {"min": min(values), "max": max(values), "mean": sum(values) / len(values)}[self.to]
        if self.anchor:
            value = _place(_one(level, self.anchor))[self.axis]
        return (_slide(actor, self.axis, value) for actor in actors)


class Distribute(Layout):
    """Even out the gaps along an axis. The two outermost actors stay."""

    name = "layout.distribute"
    fewest = 3

    axis: Axis

    def arrange(self, actors: list[Actor], level: Level) -> Moves:
        row = sorted(actors, key=lambda actor: _place(actor)[self.axis])
        first, last = _place(row[0])[self.axis], _place(row[-1])[self.axis]
        gap = (last - first) / (len(row) - 1)
        return (_slide(actor, self.axis, first + gap * n) for n, actor in enumerate(row))


class Space(Layout):
    """Put actors a fixed gap apart along an axis, in their present order, from the anchor on."""

    name = "layout.space"
    fewest = 2

    axis: Axis
    gap: Number
    """Centimetres between pivots. A negative gap runs the other way."""
    anchor: Text | None = None

    def arrange(self, actors: list[Actor], level: Level) -> Moves:
        row = sorted(actors, key=lambda actor: _place(actor)[self.axis], reverse=self.gap < 0)
        first = _one(level, self.anchor) if self.anchor else row[0]
        start = _place(first)[self.axis]
        rest = (actor for actor in row if actor != first)
        return (_slide(actor, self.axis, start + self.gap * n) for n, actor in enumerate(rest, 1))


class Stack(Layout):
    """Pile actors on the anchor, or else on the lowest of them."""

    name = "layout.stack"

    height: Positive
    """Of each actor, in centimetres."""
    anchor: Text | None = None

    def arrange(self, actors: list[Actor], level: Level) -> Moves:
        pile = sorted(actors, key=lambda actor: _place(actor).z)
        base = _one(level, self.anchor) if self.anchor else pile[0]
        for n, actor in enumerate((actor for actor in pile if actor != base), 1):
            yield _move_to(actor, _place(base) + Vec.along("z", self.height * n))


class Ring(Layout):
    """Space actors evenly on a level circle around a point, or else around their middle."""

    name = "layout.ring"
    fewest = 2

    radius: Positive
    center: Vec | None = None
    start_angle: Number = 0
    """The yaw of the first place. 0 is on +X."""

    def arrange(self, actors: list[Actor], level: Level) -> Moves:
        center = _middle(actors) if self.center is None else self.center
        spokes = (Rot(0, self.start_angle + 360 * n / len(actors), 0) for n in range(len(actors)))
        places = [center + spoke.to_world(Vec.along("x", self.radius)) for spoke in spokes]
        # They keep their order around their middle, so that their paths do not cross.
        middle = _middle(actors)
        circle = sorted(actors, key=lambda actor: _bearing(_place(actor) - middle))
        first = _best_start([_place(actor) - middle for actor in circle], self.start_angle)
        return map(_move_to, circle[first:] + circle[:first], places)


class Grid(Layout):
    """Lay actors out in rows along X, from a point or else from the first of them."""

    name = "layout.grid"
    fewest = 2

    columns: Annotated[Integer, Field(ge=1)]
    spacing_x: Number
    spacing_y: Number
    origin: Vec | None = None

    def arrange(self, actors: list[Actor], level: Level) -> Moves:
        origin = _place(actors[0]) if self.origin is None else self.origin
        for n, actor in enumerate(actors):
            row, column = divmod(n, self.columns)
            yield _move_to(actor, origin + Vec(column * self.spacing_x, row * self.spacing_y, 0))


class Snap(Layout):
    """Round each location to a multiple of a step."""

    name = "layout.snap"

    step: Annotated[Number, Field(ge=0.001)]
    axes: tuple[Axis, ...] = AXES

    def arrange(self, actors: list[Actor], level: Level) -> Moves:
        for actor in actors:
            place = _place(actor)
            snapped = {axis: _nearest(place[axis], self.step) for axis in self.axes}
            yield _move_to(actor, place.having(*map(snapped.get, AXES)))


class Swap(Layout):
    """Exchange the locations of two actors."""

    name = "layout.swap"
    fewest = 2

    def arrange(self, actors: list[Actor], level: Level) -> Moves:
        if len(actors) != 2:
            raise CannotApply(f"A swap takes two actors, not {len(actors)}. Which two?")
        first, second = actors
        return _move_to(first, _place(second)), _move_to(second, _place(first))


_ALL: tuple[type[Layout], ...] = (
    PlaceAt,
    MoveLocal,
    RotateTo,
    ScaleBy,
    ScaleTo,
    Align,
    Distribute,
    Space,
    Stack,
    Ring,
    Grid,
    Snap,
    Swap,
)
LAYOUTS: dict[str, type[Layout]] = {layout.name: layout for layout in _ALL}


def expand(commands: Iterable[Command], level: Level) -> list[Command]:
    """Only editor commands. Each layout sees the level as the commands before it leave it.

    Raises CannotApply if any command does not fit the level.
    """
    level, expanded = level.copy(), []
    for command in commands:
        for step in command.expand(level) if isinstance(command, Layout) else [command]:
            step.apply(level)
            expanded.append(step)
    return expanded
