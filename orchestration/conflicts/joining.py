"""Joins several proposals' editor actions, as far as they leave each other's work alone.

Each proposal is rehearsed by itself, and again after those that were joined before it. So clashes
are judged on the actors, values and space that it touches, however its actions are spelled.
"""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import ValidationError

from planner.scene import compare
from planner.scene.actors import Actor
from planner.scene.changes import Change
from planner.scene.ground import Unmeasured
from planner.scene.level import CannotApply, Level, is_new_actor, new_actor
from planner.scene.plan import Action
from planner.scene.rehearsal import Rehearsal
from planner.scene.scene import Scene
from planner.scene.space import Placed, Space
from planner.scene.vectors import Vec

_PLACE = frozenset({"location", "rotation", "scale", "mesh"})
_ONE_SPOT = 10.0  # centimetres, for actors whose size is not known


@dataclass(frozen=True)
class Clash:
    parties: tuple[str, str]
    reason: str

    def __str__(self) -> str:
        return f"{self.parties[0]} and {self.parties[1]} {self.reason}."


@dataclass(frozen=True)
class _Step:
    written: Any
    """As the proposal has it."""
    plain: dict[str, Any]
    """With unique names for its actors."""
    adds: int


@dataclass
class _Edit:
    """What one proposal does by itself."""

    steps: list[_Step]
    rehearsed: bool = True
    changes: dict[str, Change] = field(default_factory=dict)
    """Of the actors that are in the level already."""
    anchors: frozenset[str] = frozenset()
    """Actors that it measures from."""


@dataclass
class _Joined:
    level: Level
    actions: list[Any] = field(default_factory=list)
    numbers: dict[str, list[str]] = field(default_factory=dict)
    """For each action, the "new:N" of the actors that it adds."""
    edits: dict[str, _Edit] = field(default_factory=dict)
    subjects: dict[str, set[str]] = field(default_factory=dict)
    placed: dict[str, list[Change]] = field(default_factory=dict)


class Joiner:
    """Without a scene, or for actions that do not fit it, only the names in them are compared."""

    def __init__(self, scene: Scene | None) -> None:
        self._scene = scene or Scene(Level())
        self._edits: dict[str, _Edit] = {}

    def join(self, proposals: Mapping[str, Sequence[Any]]) -> tuple[list[Any], list[Clash]]:
        """A proposal joins whole or not at all, since its later actions may rely on the earlier."""
        joined, clashes = _Joined(self._scene.level), list[Clash]()
        for name, actions in proposals.items():
            if name not in self._edits:
                self._edits[name] = _alone(actions, self._scene)
            clashes += self._add(joined, name, self._edits[name])
        return joined.actions, clashes

    def _add(self, joined: _Joined, name: str, edit: _Edit) -> list[Clash]:
        steps, numbers = _not_yet_joined(edit, joined)
        if edit.changes and not any(numbers.values()) and not _lost(edit, joined.level):
            steps, numbers = [], {}  # the others have done all of it, in other words
        subjects = {subject for step in steps for subject in _subjects(step.plain)}
        clashes = [
            Clash((rival, name), reason)
            for rival, theirs in joined.edits.items()
            if (reason := _on_actors(theirs, edit, joined.subjects[rival] & subjects))
        ]
        level, placed = joined.level, []
        if edit.rehearsed and not clashes:
            try:
                level = self._after(steps, joined.level)
            except (CannotApply, Unmeasured) as error:
                why = f"do not fit together: {str(error).rstrip('.')}"
                return [Clash((rival, name), why) for rival in joined.edits]
            placed = [c for c in level.changes_from(joined.level) if c.after and _moves(c)]
            clashes = list(_together(joined, name, edit, level, placed))
        if not clashes:
            joined.level = level
            joined.actions += [step.written for step in steps]
            joined.numbers |= numbers
            joined.edits[name], joined.subjects[name], joined.placed[name] = edit, subjects, placed
        return clashes

    def _after(self, steps: Sequence[_Step], level: Level) -> Level:
        rehearsal = Rehearsal(replace(self._scene, level=level))
        for step in steps:
            rehearsal.run(Action.model_validate(step.plain).params)
        return rehearsal.level


def _alone(actions: Sequence[Any], scene: Scene) -> _Edit:
    by_name = _Edit([_Step(action, action, 0) for action in actions], rehearsed=False)
    if not scene.level.complete:
        return by_name
    rehearsal, steps = Rehearsal(scene), []
    try:
        for action in actions:
            before = len(rehearsal.level.created)
            rehearsal.run(Action.model_validate(action).params)
            asked = rehearsal.requested[-1]
            plain = {"command": asked.command, "params": asked.params.dump()}
            steps.append(_Step(action, plain, len(rehearsal.level.created) - before))
    except (CannotApply, Unmeasured, ValidationError):
        return by_name
    changes = {c.actor.name: c for c in rehearsal.level.changes_from(scene.level) if c.before}
    aimed_at = {name for asked in rehearsal.requested for name in asked.params.effects().writes}
    anchors = {actor.name for actor in rehearsal.reads} - aimed_at - changes.keys()
    return _Edit(steps, changes=changes, anchors=frozenset(anchors))


def _not_yet_joined(edit: _Edit, joined: _Joined) -> tuple[list[_Step], dict[str, list[str]]]:
    """The steps that no other proposal shares, with "new:N" counted through the joined plan."""
    steps, numbers, own = [], {}, list[str]()
    count = len(joined.level.created)
    for step in edit.steps:
        plain = _renumbered(step.plain, own)
        spelling = json.dumps(plain, sort_keys=True, default=repr)
        if spelling in joined.numbers:
            own += joined.numbers[spelling]
            continue
        numbers[spelling] = [new_actor(count + n + 1) for n in range(step.adds)]
        own, count = own + numbers[spelling], count + step.adds
        # A seed that was drawn for the rehearsal is kept, or other places would be used.
        as_judged = plain == step.plain and not (edit.rehearsed and "seed" in plain["params"])
        written = step.written if as_judged else {**step.written, **plain}
        steps.append(_Step(written, plain, step.adds))
    return steps, numbers


def _renumbered(value: Any, names: Sequence[str]) -> Any:
    match value:
        case dict():
            return {key: _renumbered(inner, names) for key, inner in value.items()}
        case list():
            return [_renumbered(inner, names) for inner in value]
        case str() if is_new_actor(value) and int(value.partition(":")[2]) <= len(names):
            return names[int(value.partition(":")[2]) - 1]
    return value


def _on_actors(one: _Edit, other: _Edit, shared_subjects: set[str]) -> str | None:
    if not (one.rehearsed and other.rehearsed):
        return f"both use the {min(shared_subjects)}" if shared_subjects else None
    for name in sorted(one.changes.keys() & other.changes.keys()):
        mine, theirs = one.changes[name], other.changes[name]
        if mine.after and theirs.after:
            both = set(map(str, theirs.changed())) - {"tags"}  # those are judged once both have run
            if fields := [f for f in _unmet(mine, theirs.after) if f in both]:
                return f"both change the {fields[0]} of {mine.actor.title}"
        elif mine.after or theirs.after:
            return f"differ on deleting {mine.actor.title}"
    for reader, writer in ((one, other), (other, one)):
        for name in sorted(reader.anchors & writer.changes.keys()):
            if _moves(change := writer.changes[name]):
                return f"both use {change.actor.title}, which one of them moves or deletes"
    return None


def _together(
    joined: _Joined, name: str, edit: _Edit, level: Level, placed: Sequence[Change]
) -> Iterator[Clash]:
    """Clashes that show only once both have run."""
    for rival, theirs in joined.edits.items():
        shared = theirs.changes.keys() & edit.changes.keys()
        lost = (_lost(each, level, shared) for each in (theirs, edit))
        reason = next(filter(None, lost), None)
        if reason := reason or _in_space(joined.placed[rival], placed, joined.level, level):
            yield Clash((rival, name), reason)


def _lost(edit: _Edit, level: Level, names: set[str] | None = None) -> str | None:
    """The first value that the edit wants, and that the level does not have."""
    for name in edit.changes if names is None else sorted(names):
        change, now = edit.changes[name], level.get(name)
        if (now is None) != (change.after is None):
            return f"differ on deleting {change.actor.title}"
        if now and (fields := _unmet(change, now)):
            return f"both change the {fields[0]} of {change.actor.title}"
    return None


def _unmet(change: Change, actor: Actor) -> list[str]:
    """The values that the change writes, and that the actor has otherwise. Tags count singly."""
    assert change.before
    assert change.after
    old, new = set(change.before.tags or ()), set(change.after.tags or ())
    written = set(map(str, change.changed()))
    if new - old <= set(actor.tags or ()) and (old - new).isdisjoint(actor.tags or ()):
        written.discard("tags")
    return [row.field for row in compare.differences(change.after, actor) if row.field in written]


def _moves(change: Change) -> bool:
    return any(key.field in _PLACE for key in change.changed())


def _in_space(
    ones: Sequence[Change], others: Sequence[Change], before: Level, after: Level
) -> str | None:
    """Two actors that collided before either was moved are no clash."""
    if not (ones and others):
        return None
    theirs = {change.actor.name: change for change in ones}
    space = Space(Placed.of(c.after, after.box(c.after)) for c in ones if c.after)
    for other in others:
        assert other.after
        placed = Placed.of(other.after, after.box(other.after))
        reach = Vec(_ONE_SPOT, _ONE_SPOT, _ONE_SPOT)
        low, high = Vec(*placed.low) - reach, Vec(*placed.high) + reach
        for near in space.within((low.x, low.y, low.z), (high.x, high.y, high.z)):
            one = theirs[near.actor.name]
            if (
                one.actor.name != other.actor.name
                and _collide(one.after, other.after, after)
                and not _collide(one.before, other.before, before)
            ):
                return f"put {_title(one)} and {_title(other)} in the same space"
    return None


def _collide(one: Actor | None, other: Actor | None, level: Level) -> bool:
    if not (one and other and one.location is not None and other.location is not None):
        return False
    if (box := level.box(one)) and (second := level.box(other)):
        return box.overlaps(second)
    return math.dist(one.location, other.location) < _ONE_SPOT


def _title(change: Change) -> str:
    actor = change.actor
    return (
        actor.title if change.before or actor.title != actor.name else f"a new {actor.actor_class}"
    )


def _subjects(action: object) -> set[str]:
    """The actors that it names. One that names none, such as a spawn, clashes with its own kind."""
    match action:
        case {"params": {"actorNames": [_, *_] as names} | {"actor_names": [_, *_] as names}}:
            return {f"actor {str(name).strip().casefold()}" for name in names}
        case {"command": command}:
            return {f"command {command}"}
    return set()
