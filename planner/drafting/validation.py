"""Does a model's plan fit the request, as well as the level? No I/O."""

from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING

from planner.drafting import consent
from planner.grammar import Edit, NoEdit
from planner.scene.commands import Command
from planner.scene.level import CannotApply
from planner.scene.plan import Action
from planner.scene.preview import addressed
from planner.scene.rehearsal import Rehearsal, check_offered, rehearse
from planner.scene.wording import listed

if TYPE_CHECKING:
    from planner.intent import Intent

_TURNS_SEARCHED = 20


class Invalid(Exception):
    """A model's plan cannot be used. The message names the cause, for the model to put right."""


class Unrequested(Invalid):
    """A model wants to delete something, and nobody asked it to. It gets no second try."""


def validate_draft(actions: Sequence[Action], intent: "Intent") -> Rehearsal:
    commands = [action.params for action in actions]
    if _deletes(commands) and not _asks_to_delete(intent):
        raise _unrequested(_doomed(commands))
    if commands and isinstance(intent.reading, NoEdit) and intent.reading.sure:
        raise Invalid("The request asks for no change, so answer in words, with no actions.")
    for command in commands:
        _check_names(command, intent)
    try:
        check_offered(actions)
        rehearsal = rehearse(actions, intent.scene)
    except CannotApply as error:
        raise Invalid(str(error)) from None
    if isinstance(intent.reading, Edit):
        allowed = {name.casefold() for name in _doomed(intent.reading.commands)}
        doomed = _doomed([step.command for step in rehearsal.steps])
        if others := [name for name in doomed if name.casefold() not in allowed]:
            raise _unrequested(others)
    return rehearsal


def _deletes(commands: Sequence[Command]) -> bool:
    return any(command.effects().destroys for command in commands)


def _doomed(commands: Sequence[Command]) -> list[str]:
    return [name for command in commands for name in command.effects().deletes]


def _unrequested(names: Sequence[str]) -> Unrequested:
    return Unrequested(
        f"I changed nothing. The model's plan deletes {listed(names) or 'the selection'},"
        " which you did not ask for. If you want that, say delete."
    )


def _asks_to_delete(intent: "Intent") -> bool:
    if isinstance(intent.reading, Edit):
        return _deletes(intent.reading.commands)
    if isinstance(intent.reading, NoEdit) and intent.reading.held_as not in ("", "a condition"):
        return False
    if consent.asks_to_delete(intent.prompt):
        return True
    last = next(iter(intent.history), None)
    if last is None or consent.objects(intent.prompt):
        return False
    if last.asked:
        return consent.asks_to_delete(last.prompt)
    deleted = _deletes([action.params for action in last.actions])
    return deleted and consent.asks_to_repeat(intent.prompt)


def _check_names(command: Command, intent: "Intent") -> None:
    level = intent.scene.level
    if command.strays and not level.complete:
        # The stock plugin moves the selection when a name matches nothing.
        for name in command.names():
            if not level.find(name) and not _was_mentioned(name, intent):
                raise Invalid(
                    f"The plan moves {listed([name])}, which the selection, the request and the"
                    " chat never mention."
                )


def _was_mentioned(name: str, intent: "Intent") -> bool:
    return consent.names(intent.prompt, name) or any(
        consent.names(turn.prompt, name)
        or turn.before.find(name)
        or name in (*turn.selection, *turn.created, *addressed(turn.actions))
        for turn in islice(intent.history, _TURNS_SEARCHED)
    )
