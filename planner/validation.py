"""The validation layer: does a plan fit the level, the editor and the request? No I/O."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from pydantic import ValidationError
from rapidfuzz import process
from rapidfuzz.distance import OSA

from planner import mentions
from planner.grammar import Edit, NoEdit
from planner.scene.actors import ENGINE_CLASSES, Actor, Placement
from planner.scene.commands import Command, CreateActor, Delete, ModifyActor, Restore, Targeted
from planner.scene.commands.layouts import Layout
from planner.scene.level import CannotApply, asset_name, find_asset
from planner.scene.plan import Action
from planner.scene.preview import addressed
from planner.scene.scene import Scene
from planner.scene.wording import listed
from planner.wire.errors import explain
from planner.wire.shapes import LARGEST

if TYPE_CHECKING:
    from planner.intent import Intent

_MAX_NEW_ACTORS = 20_000  # far above any policy; it only bounds the work of checking a plan
_TURNS_SEARCHED = 20
_TOO_LARGE = "The numbers grow too large for a level. Use smaller ones."


class Invalid(Exception):
    """A plan cannot be used. The message names the cause, for a person or a model to put right."""


class Unrequested(Invalid):
    """A model wants to delete something, and nobody asked it to. It gets no second try."""


def validate_actions(actions: Iterable[Action], scene: Scene) -> list[Action]:
    """The actions as the editor should get them: editor commands only, aimed at unique names."""
    rehearsal = _Rehearsal(scene)
    try:
        return [
            Action.of(command, action.risk.at_least(action.params.risk()))
            for action in actions
            for command in rehearsal.run(action.params)
        ]
    except CannotApply as error:
        raise Invalid(str(error)) from None
    except ArithmeticError:
        raise Invalid(_TOO_LARGE) from None


def validate_draft(actions: Sequence[Action], intent: "Intent") -> list[Action]:
    """As `validate_actions`, for a model's plan, which must also fit the request."""
    commands = [action.params for action in actions]
    deletions = [command for command in commands if isinstance(command, Delete)]
    if deletions and not _asks_to_delete(intent):
        raise _unrequested([name for command in deletions for name in command.names()])
    if commands and isinstance(intent.reading, NoEdit):
        raise Invalid("The request asks for no change, so answer in words, with no actions.")
    for command in commands:
        _check_choice(command, intent)
    valid = validate_actions(actions, intent.scene)
    if deletions and isinstance(intent.reading, Edit):
        asked = (Action.of(c) for c in intent.reading.commands if isinstance(c, Delete))
        doomed = addressed(action for action in valid if isinstance(action.params, Delete))
        allowed = {name.casefold() for name in addressed(validate_actions(asked, intent.scene))}
        if others := [name for name in doomed if name.casefold() not in allowed]:
            raise _unrequested(others)
    return valid


def _unrequested(names: Sequence[str]) -> Unrequested:
    return Unrequested(
        f"I changed nothing. The model's plan deletes {listed(names) or 'the selection'},"
        " which you did not ask for. If you want that, say delete."
    )


def _asks_to_delete(intent: "Intent") -> bool:
    if isinstance(intent.reading, Edit):
        return any(isinstance(command, Delete) for command in intent.reading.commands)
    if isinstance(intent.reading, NoEdit):
        return False
    if mentions.asks_to_delete(intent.prompt):
        return True
    last = next(iter(intent.history), None)
    if last is None or mentions.objects(intent.prompt):
        return False
    if last.asked:
        return mentions.asks_to_delete(last.prompt)
    deleted = any(isinstance(action.params, Delete) for action in last.actions)
    return deleted and mentions.asks_to_repeat(intent.prompt)


def _check_choice(command: Command, intent: "Intent") -> None:
    if isinstance(command, Restore):
        raise Invalid(f"{command.name} is only for Callboard's own undo.")
    level = intent.scene.level
    if isinstance(command, ModifyActor | Layout) and not level.complete:
        # The stock plugin moves the selection when a name matches nothing.
        for name in command.names():
            if not level.find(name) and not _was_mentioned(name, intent):
                raise Invalid(
                    f"The plan moves {listed([name])}, which the selection, the request and the"
                    " chat never mention."
                )


def _was_mentioned(name: str, intent: "Intent") -> bool:
    return mentions.names(intent.prompt, name) or any(
        mentions.names(turn.prompt, name)
        or turn.before.find(name)
        or name in (*turn.selection, *turn.created, *addressed(turn.actions))
        for turn in islice(intent.history, _TURNS_SEARCHED)
    )


class _Rehearsal:
    """Runs commands on a copy of the level, so that each meets what the earlier ones leave."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.level = scene.level.copy()
        self.selected = {actor.name for actor in scene.selection}
        self.created: set[str] = set()

    def run(self, command: Command) -> list[Command]:
        command = _with_listed_assets(_with_known_class(command, self.scene), self.scene)
        if isinstance(command, Targeted):
            command = self._aim(command)
        steps = command.expand(self.level) if isinstance(command, Layout) else [command]
        for step in steps:
            self._apply(step)
        return steps

    def _aim(self, command: Targeted) -> Targeted:
        names = command.names() or [actor.name for actor in self.scene.selection]
        if names:
            return command.aimed_at(dict.fromkeys(n for name in names for n in self._meant(name)))
        if self.level.complete:
            raise Invalid("Nothing is selected. Select the actors, or name them.")
        # The editor may hold a selection that it did not name.
        return command.model_copy(update={"actor_names": None})

    def _meant(self, name: str) -> list[str]:
        actors = self.scene.level.find(name) or self.level.find(name)
        actors = [actor for actor in actors if actor.name in self.selected] or actors
        for actor in actors:
            if actor.name in self.created:
                raise Invalid(
                    f"{listed([name])} would be a new actor, and the editor names those itself."
                    " Create it first, then edit it in a second request."
                )
            if not self.level.get(actor.name):
                raise Invalid(f"The plan uses {listed([actor.title])} after deleting it.")
        return [actor.name for actor in actors] or [name]

    def _apply(self, command: Command) -> None:
        if command.name not in self.scene.commands:
            raise Invalid(f"That takes {command.name}, which this editor cannot run.")
        try:  # what arithmetic made must still be readable once it is stored
            type(command).model_validate(command.dump())
        except ValidationError as error:
            raise Invalid(f"In {command.name}, {explain(error)}.") from None
        if len(self.created) + command.spawned() > _MAX_NEW_ACTORS:
            raise Invalid(f"The plan adds more than {_MAX_NEW_ACTORS:,} actors. Ask for fewer.")
        count = len(self.level)
        command.apply(self.level)
        new = list(islice(self.level, count, None)) if command.spawned() else []
        self.created.update(actor.name for actor in new)
        if not all(map(_is_in_range, [*new, *filter(None, map(self.level.get, command.names()))])):
            raise Invalid(_TOO_LARGE)


def _is_in_range(actor: Actor) -> bool:
    placements: list[Actor | Placement] = [actor]
    placements += (part.relative for part in actor.components or () if part.relative)
    vectors = (v for at in placements for v in (at.location, at.rotation, at.scale) if v)
    return all(abs(number) <= LARGEST for vector in vectors for number in vector)


def _with_known_class(command: Command, scene: Scene) -> Command:
    """The stock plugin turns a misspelt class into an empty Actor, and reports success."""
    if not isinstance(command, CreateActor) or command.actor_class.startswith("/Game/"):
        return command
    classes = {name.casefold(): name for name in scene.level.assets.actor_classes or ENGINE_CLASSES}
    wanted = command.class_name.casefold()
    if wanted in classes:
        spelt = command.actor_class.removesuffix(command.class_name) + classes[wanted]
        return command.model_copy(update={"actor_class": spelt})
    slips = 2 if len(wanted) > 8 else 1
    if near := process.extractOne(wanted, list(classes), scorer=OSA.distance, score_cutoff=slips):
        raise Invalid(f"{command.class_name} is not a class; did you mean {classes[near[0]]}?")
    return command


def _with_listed_assets(command: Command, scene: Scene) -> Command:
    assets, hints = scene.level.assets, scene.context.materials
    suggested = (hints.target_material_paths if hints else None) or ()
    for key, paths, also in (
        ("mesh_path", assets.mesh_paths, ()),
        ("material_path", assets.material_paths, suggested),
    ):
        wanted = getattr(command, key, None)
        if wanted and paths and not wanted.startswith("/Engine/"):
            command = command.model_copy(update={key: _listed_asset(wanted, (*paths, *also))})
    return command


def _listed_asset(wanted: str, paths: Sequence[str]) -> str:
    if path := find_asset(paths, wanted):
        return path
    names = {path: asset_name(path).casefold() for path in paths}
    namesakes = [path for path, name in names.items() if name == wanted.casefold()]
    if len(namesakes) == 1:
        return namesakes[0]
    near = process.extractOne(asset_name(wanted)[:100].casefold(), names, score_cutoff=80)
    hint = f"; did you mean {near[2]}?" if near else "."
    raise Invalid(f"The project has no asset {wanted[:200]}{hint}")
