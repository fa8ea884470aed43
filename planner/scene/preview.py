"""What a plan would do to a level, and what would take it back."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from planner.scene.actors import WHITE, Actor, Placement
from planner.scene.commands import Command, Delete, Irreversible, Targeted
from planner.scene.level import Level, asset_name
from planner.scene.plan import Action
from planner.scene.vectors import Rot, show, wrap


@dataclass(frozen=True, slots=True)
class Difference:
    """One value, as people read it. None is unknown, or absent with its actor."""

    field: str
    before: str | None
    after: str | None


@dataclass(frozen=True, slots=True)
class Change:
    """One actor before and after. A new actor has no before, and a deleted one no after."""

    before: Actor | None
    after: Actor | None

    @property
    def actor(self) -> Actor:
        actor = self.before or self.after
        assert actor is not None
        return actor

    def differences(self) -> list[Difference]:
        old = dict(_values(self.before)) if self.before else {}
        new = dict(_values(self.after)) if self.after else {}
        rows = (Difference(field, old.get(field), new.get(field)) for field in old | new)
        return [row for row in rows if row.before != row.after]


def _values(actor: Actor) -> Iterator[tuple[str, str]]:
    """Every known value of an actor, under the name that people see."""
    is_light = actor.whole and actor.intensity is not None
    values = {
        "label": actor.label,
        "class": actor.actor_class,
        "location": actor.location,
        "rotation": None if actor.rotation is None else Rot(*map(wrap, actor.rotation)),
        "scale": actor.scale,
        "tags": None if actor.tags is None else ", ".join(sorted(actor.tags)) or "none",
        "folder": None if actor.folder is None else actor.folder or "root",
        "intensity": actor.intensity,
        "colour": actor.color or (WHITE if is_light else None),
        "fog density": actor.density,
        "exposure": actor.exposure_compensation,
    }
    for field, value in values.items():
        if value is not None:
            yield field, show(value) if isinstance(value, int | float) else str(value)
    for part in actor.components or ():
        if part.mesh:
            yield f"{part.name} mesh", asset_name(part.mesh)
        for slot, material in enumerate(part.materials or ()):
            if material:
                yield f"{part.name} material {slot}", asset_name(material)
        if part.visible is not None:
            yield f"{part.name} visibility", "visible" if part.visible else "hidden"
        if (at := part.relative) and at != Placement():
            yield f"{part.name} offset", f"{at.location}; {at.rotation}; scale {at.scale}"


def addressed(actions: Iterable[Action]) -> list[str]:
    """Every name that the actions are aimed at, once each."""
    return list(dict.fromkeys(name for action in actions for name in action.params.names()))


def applied(actions: Iterable[Action], level: Level) -> Level:
    """A copy of the level after the actions. Raises CannotApply if one does not fit."""
    after = level.copy()
    for action in actions:
        action.params.apply(after)
    return after


def compare(before: Level, after: Level) -> list[Change]:
    changes = [Change(old, after.get(old.name)) for old in before]
    changes += [Change(None, new) for new in after if not before.get(new.name)]
    return [c for c in changes if c.before is not c.after and c.before != c.after]


def preview(actions: Sequence[Action], level: Level) -> list[Change]:
    """Each actor that the actions would change, add or delete."""
    before = level.copy()
    if not level.complete:
        returning = {name for action in actions for name in action.params.restored()}
        for actor in level.resolve(name for name in addressed(actions) if name not in returning):
            before.put(actor)
    return compare(before, applied(actions, before))


def invert(
    actions: Sequence[Action],
    before: Level,
    runnable: Collection[str],
    created: Sequence[str] = (),
) -> list[Command]:
    """The commands that undo all of the actions, or raise Irreversible: never only a part.

    `before` holds at least their targets as they were. `created` names the actors that they
    added, which only the editor can tell us.
    """
    if not created and any(action.params.spawned() for action in actions):
        raise Irreversible("the editor did not say what it named the new actors")
    level, inverse = before.copy(), list[Command]()
    for action in actions:
        command = action.params
        if isinstance(command, Targeted) and command.names():
            older = [name for name in command.names() if name not in created or before.get(name)]
            if not older:
                continue
            command = command.aimed_at(older)
        inverse[:0] = command.inverse(level)
        command.apply(level)
    if created:
        # First, since a new actor may have taken the name of one that is about to come back.
        inverse.insert(0, Delete(actor_names=tuple(created)))
    if missing := next((command for command in inverse if command.name not in runnable), None):
        raise Irreversible(f"that takes {missing.name}, which this editor cannot run")
    return inverse
