"""Whether what an engine reports is what was previewed. Pure.

An engine rounds numbers, spells a rotation its own way and names new actors itself. None of that
is a difference.
"""

import math
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from planner.scene.actors import Actor, Component, Placement, Value, package_path
from planner.scene.changes import Change, Difference
from planner.scene.vectors import ZERO, Rot, Vec, wrap
from planner.wire.shapes import Wire

PRESENCE = "presence"


class Tolerances(Wire):
    """How far a value may be off and still be the same. Editors get these with each batch."""

    centimetres: float = 0.01
    degrees: float = 0.01
    degrees_at_a_pole: float = 0.1
    """Unreal snaps a pitch this close to straight up or down."""
    other: float = 1e-4
    share: float = 1e-6
    """A 32-bit float has seven digits."""


TOLERANCES = Tolerances.model_construct()
_FAR = 1000.0
_MOST_SEARCHED = 200

_Placed = TypeVar("_Placed", Actor, Placement)


class Mismatch(Wire):
    """One value that the level has otherwise than the preview showed."""

    actor: str
    """Its label."""
    field: str
    expected: str
    actual: str

    def __str__(self) -> str:
        subject = self.actor if self.field == PRESENCE else f"{self.actor}'s {self.field}"
        return f"{subject} is {self.actual}, not {self.expected}."


def same_actor(one: Actor, other: Actor) -> bool:
    """For two actors of one name: an engine may give a deleted actor's name to a new one."""
    if one.guid and other.guid:
        return one.guid == other.guid
    return one.actor_class == other.actor_class


def alike(one: Actor | None, other: Actor | None) -> bool:
    return one == other or bool(one and other and denoised(other, one) == one)


def differences(one: Actor, other: Actor) -> list[Difference]:
    return [] if one == other else Change(one, denoised(other, one)).differences()


def mismatches(expected: Actor | None, actual: Actor | None) -> list[Mismatch]:
    if expected and actual:
        return _named(expected.title, differences(expected, actual))
    if actual:
        return [Mismatch(actor=actual.title, field=PRESENCE, expected="absent", actual="present")]
    if expected:
        return [Mismatch(actor=expected.title, field=PRESENCE, expected="present", actual="absent")]
    return []


def new_mismatches(expected: Actor, actual: Actor | None) -> list[Mismatch]:
    """A new actor's name, components and defaults are the engine's to choose."""
    if actual is None:
        return mismatches(expected, None)
    if expected == actual:
        return []
    promised = replace(
        actual,
        label=actual.label if expected.label == expected.name else expected.label,
        actor_class=actual.actor_class if _same_class(expected, actual) else expected.actor_class,
        location=expected.location,
        rotation=expected.rotation,
        scale=expected.scale,
        parent=actual.parent if bool(actual.parent) == bool(expected.parent) else expected.parent,
    )
    meshes = _meshes(actual)
    lost = (
        Difference("mesh", path, ", ".join(meshes.values()))
        for package, path in _meshes(expected).items()
        if package not in meshes
    )
    return _named(actual.title, [*differences(promised, actual), *lost])


def paired(expected: Sequence[Actor], found: Sequence[Actor]) -> list[Actor | None]:
    """For each previewed new actor, the one of `found` that is most like it.

    This is for editors that do not list their new actors in order.
    """
    spots: dict[object, deque[Actor]] = defaultdict(deque)
    for actor in found:
        spots[_spot(actor)].append(actor)
    pairs = [spot.popleft() if (spot := spots.get(_spot(actor))) else None for actor in expected]
    free = [actor for spot in spots.values() for actor in spot]
    for position in [n for n, pair in enumerate(pairs) if pair is None][:_MOST_SEARCHED]:
        if nearest := min(free, key=partial(_distance, expected[position]), default=None):
            free.remove(nearest)
            pairs[position] = nearest
    return pairs


def _spot(actor: Actor) -> object:
    label = None if actor.label == actor.name else actor.label
    return actor.actor_class, label, *map(round, actor.location or ZERO)


def _distance(one: Actor, other: Actor) -> tuple[bool, float, bool]:
    apart = math.dist(one.location or ZERO, other.location or ZERO)
    return not _same_class(one, other), round(apart), one.label != other.label


def _same_class(one: Actor, other: Actor) -> bool:
    """A Blueprint's class ends in _C, which people leave out."""
    return len({(a.actor_class or "").casefold().removesuffix("_c") for a in (one, other)}) == 1


def _meshes(actor: Actor) -> dict[str, str]:
    return {package_path(part.mesh): part.mesh for part in actor.components or () if part.mesh}


def _named(title: str, rows: Iterable[Difference]) -> list[Mismatch]:
    return [
        Mismatch(actor=title, field=r.field, expected=r.before or "none", actual=r.after or "none")
        for r in rows
    ]


def denoised(actor: Actor, model: Actor) -> Actor:
    """The actor, with the model's value wherever its own is as good as equal."""
    if actor == model:
        return model
    return replace(
        _placed(actor, model),
        guid=actor.guid if actor.guid and model.guid else model.guid,
        bounds=model.bounds,  # they follow from its meshes, which are compared
        base_classes=model.base_classes,
        properties=actor.properties
        and {name: _snapped_value(value, model, name) for name, value in actor.properties.items()},
        intensity=_snapped(actor.intensity, model.intensity),
        density=_snapped(actor.density, model.density),
        exposure_compensation=_snapped(actor.exposure_compensation, model.exposure_compensation),
        components=actor.components
        and tuple(_denoised_part(part, model.component(part.name)) for part in actor.components),
    )


def _denoised_part(part: Component, model: Component | None) -> Component:
    if model is None:
        return part
    own, wanted = part.relative or Placement(), model.relative or Placement()
    return replace(part, relative=model.relative) if _placed(own, wanted) == wanted else part


def _placed(thing: _Placed, model: _Placed) -> _Placed:
    if _near(thing.location, model.location, TOLERANCES.centimetres):
        thing = replace(thing, location=model.location)
    if _same_turn(thing.rotation, model.rotation):
        thing = replace(thing, rotation=model.rotation)
    if _near(thing.scale, model.scale, TOLERANCES.other):
        thing = replace(thing, scale=model.scale)
    return thing


def _snapped_value(value: Value, model: Actor, name: str) -> Value:
    wanted = (model.properties or {}).get(name)
    if wanted is None or isinstance(wanted, str) or isinstance(value, str):
        return value
    return wanted if _near([value], [wanted], TOLERANCES.other) else value


def _snapped(value: float | None, model: float | None) -> float | None:
    if value is None or model is None:
        return value
    return model if _near([value], [model], TOLERANCES.other) else value


def _near(one: Iterable[float] | None, other: Iterable[float] | None, tolerance: float) -> bool:
    if one is None or other is None:
        return False
    pairs = zip(one, other, strict=True)
    return all(math.isclose(a, b, rel_tol=TOLERANCES.share, abs_tol=tolerance) for a, b in pairs)


def _same_turn(one: Rot | None, other: Rot | None) -> bool:
    """Two rotations are the same if they point an actor's axes the same way."""
    if one is None or other is None or one == other:
        return one == other
    off_a_pole = min(abs(abs(wrap(turn.pitch)) - 90) for turn in (one, other))
    at_a_pole = off_a_pole < TOLERANCES.degrees_at_a_pole
    tolerance = _FAR * math.radians(
        TOLERANCES.degrees_at_a_pole if at_a_pole else TOLERANCES.degrees
    )
    axes = Vec.along("x", _FAR), Vec.along("z", _FAR)
    return all(_near(one.to_world(axis), other.to_world(axis), tolerance) for axis in axes)
