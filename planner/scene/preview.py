"""What a plan would do to a level."""

from collections.abc import Iterable, Sequence

from planner.scene.changes import Change
from planner.scene.level import Level, is_new_actor
from planner.scene.plan import Action


def addressed(actions: Iterable[Action]) -> list[str]:
    """Every name that the actions are aimed at, once each."""
    return list(dict.fromkeys(name for action in actions for name in action.params.names()))


def applied(actions: Iterable[Action], level: Level) -> Level:
    """A copy of the level after the actions. Raises CannotApply if one does not fit."""
    after = level.copy()
    for action in actions:
        action.params.apply(after)
    return after


def preview(actions: Sequence[Action], level: Level) -> list[Change]:
    """Each actor that the actions would change, add or delete."""
    before = level.copy()
    if not level.complete:
        returning = {name for action in actions for name in action.params.effects().restores}
        names = (n for n in addressed(actions) if n not in returning and not is_new_actor(n))
        for actor in level.resolve(names):
            before.put(actor)
    return applied(actions, before).take_changes()
