"""The four things that the grammar can make of a request."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from planner.scene.commands import Command
    from planner.scene.rehearsal import Rehearsal
    from planner.scene.scene import Turn


@dataclass(frozen=True)
class Edit:
    """Every word was understood, and these commands do all that was asked."""

    rehearsal: Rehearsal
    notes: tuple[str, ...] = ()  # sentences for the user: the frame used, an assumption made
    suggestion: bool = False  # the values are ours, not the user's
    undoes: Turn | None = None

    @property
    def commands(self) -> tuple[Command, ...]:
        return tuple(step.command for step in self.rehearsal.steps)


@dataclass(frozen=True)
class NoEdit:
    """No change is wanted, or none is possible."""

    reply: str
    open_question: bool = False  # a model may answer in words, but never with an edit


@dataclass(frozen=True)
class Question:
    """An edit is wanted, but something that only the user knows is missing."""

    reply: str


@dataclass(frozen=True)
class NotUnderstood:
    """Some words could not be accounted for. Only this reading goes on to a model."""

    reply: str


Reading = Edit | NoEdit | Question | NotUnderstood


class Stop(Exception):
    """Ends the work on a request early, with the reading that it gets."""

    def __init__(self, reading: NoEdit | Question | NotUnderstood) -> None:
        super().__init__(reading.reply)
        self.reading = reading


def ask(reply: str) -> Stop:
    return Stop(Question(reply))


def decline(reply: str) -> Stop:
    return Stop(NoEdit(reply))


def give_up(reply: str) -> Stop:
    return Stop(NotUnderstood(reply))
