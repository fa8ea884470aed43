"""Turns past edits into a recipe's commands, and those into a plan for other actors. Pure."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from planner.scene.commands import Command, Revert, SetActors, Targeted, Tier
from planner.scene.commands.base import Renamer
from planner.scene.level import CannotApply, is_new_actor, new_actor
from planner.scene.plan import Action
from planner.scene.rehearsal import Rehearsal
from planner.scene.scene import Scene

TARGET = "$target"
"""Stands in a recipe wherever an actor's name can."""
MAX_COMMANDS = 200
_MOST_RUNS = 2_000


@dataclass(frozen=True)
class PastEdit:
    commands: Sequence[Action]
    """As they were asked for."""
    created: Sequence[str] = ()


def generalised(edits: Sequence[PastEdit]) -> list[Action]:
    """What the edits were aimed at becomes the target. What they made is new:1 and so on."""
    made = [name for edit in edits for name in edit.created]
    new = {name: new_actor(number) for number, name in enumerate(made, 1)}
    aimed = (name for e in edits for a in e.commands for name in a.params.names())
    targets = {name for name in aimed if name not in new and not is_new_actor(name)}
    # "Add a light above it" changes no actor that was there, but it is still about one.
    named = (name for e in edits for a in e.commands for name in _names(a.params))
    targets = targets or {name for name in named if name not in new and not is_new_actor(name)}
    actions, earlier = [], 0
    for edit in edits:
        actions += [
            Action.of(_general(a.params, targets, new, earlier), a.risk) for a in edit.commands
        ]
        earlier += len(edit.created)
    check(actions)
    return actions


def check(actions: Sequence[Action]) -> None:
    if not 0 < len(actions) <= MAX_COMMANDS:
        raise CannotApply(f"A recipe holds from 1 to {MAX_COMMANDS} commands.")
    if any(isinstance(a.params, Revert) or a.params.tier is Tier.SANDBOX for a in actions):
        raise CannotApply("An undo or a rollback cannot be part of a recipe.")
    if any(action.params.tier is Tier.TOOL for action in actions):
        raise CannotApply("A call to another server's tool cannot be part of a recipe.")


def takes_targets(actions: Sequence[Action]) -> bool:
    return any(TARGET in _names(action.params) for action in actions)


def rehearsed(actions: Sequence[Action], targets: Sequence[str], scene: Scene) -> Rehearsal:
    """The recipe on these actors, or else on the selection. Raises CannotApply.

    A recipe that measures from its target, or edits what it makes, runs once for each target.
    """
    actors = scene.level.resolve(targets) if targets else scene.selection
    names = [actor.name for actor in actors] if takes_targets(actions) else []
    if takes_targets(actions) and not names:
        raise CannotApply("Name the actors to run the recipe on, or select them.")
    if targets and not names:
        raise CannotApply("That recipe takes no targets. Run it without any.")
    apart = any(map(_needs_one_target, (action.params for action in actions)))
    groups = [[name] for name in names] if apart and names else [names]
    if len(groups) * len(actions) > _MOST_RUNS:
        raise CannotApply(f"That recipe takes at most {_MOST_RUNS // len(actions):,} targets.")
    rehearsal = Rehearsal(scene)
    for group in groups:
        rename = partial(_meant, group, len(rehearsal.level.created))
        for action in actions:
            rehearsal.run(_renamed(action.params, rename, rename), action.risk)
    return rehearsal


def _general(
    command: Command, targets: Collection[str], new: Mapping[str, str], earlier: int
) -> Command:
    def rename(name: str, targets: Collection[str] = targets) -> list[str]:
        if is_new_actor(name) or name in new:
            return [new.get(name) or _later(name, earlier)]
        return [TARGET if name in targets else name]

    if isinstance(command, Targeted) and not command.names():
        command = command.aimed_at([TARGET])
    own = {name for name in command.names() if name in targets or name == TARGET}
    if isinstance(command, SetActors) and len(own) > 1:
        raise CannotApply(
            "One of those edits gives each actor its own values, so it fits no others."
        )
    # An actor is not put on itself, so such a command keeps its anchor.
    return _renamed(command, rename, partial(rename, targets=()) if own else rename)


def _meant(targets: Sequence[str], earlier: int, name: str) -> Sequence[str]:
    return targets if name == TARGET else [_later(name, earlier) if is_new_actor(name) else name]


def _later(name: str, earlier: int) -> str:
    return new_actor(int(name.partition(":")[2]) + earlier)


def _renamed(command: Command, rename: Renamer, rename_anchor: Renamer) -> Command:
    anchors = {key: rename_anchor(name)[0] for key, name in _anchors(command)}
    return (command.renamed(rename) or command).model_copy(update=anchors)


def _anchors(command: Command) -> Iterator[tuple[str, str]]:
    return ((key, name) for key in command.anchors if (name := getattr(command, key)))


def _names(command: Command) -> list[str]:
    """Every actor that it names: its targets first."""
    found: list[str] = []

    def note(name: str) -> list[str]:
        found.append(name)
        return [name]

    _renamed(command, note, note)
    return [*command.names(), *found]


def _needs_one_target(command: Command) -> bool:
    names = _names(command)
    return any(map(is_new_actor, names)) or (TARGET in names and TARGET not in command.names())
