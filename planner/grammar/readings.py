"""What the grammar can make of a request."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from planner.scene.actors import Actor
    from planner.scene.commands import Command
    from planner.scene.rehearsal import Rehearsal
    from planner.scene.scene import Turn


@dataclass(frozen=True, kw_only=True)
class _Reading:
    memory: str = ""
    """To be handed back with the chat's next request, in its `Turn`."""
    withdraws: Turn | None = None
    """A waiting plan that the request takes back, or replaces."""
    choices: tuple[str, ...] = ()
    """Requests to send next: likely answers, or the nearest sentences that would work."""


@dataclass(frozen=True)
class Edit(_Reading):
    """Every word was understood, and these commands do all that was asked."""

    rehearsal: Rehearsal
    notes: tuple[str, ...] = ()  # sentences for the user: the frame used, an assumption made
    suggestion: bool = False  # the values are ours, not the user's
    undoes: Turn | None = None

    @property
    def commands(self) -> tuple[Command, ...]:
        return tuple(step.command for step in self.rehearsal.steps)


@dataclass(frozen=True)
class NoEdit(_Reading):
    """No change is wanted, or none is possible."""

    reply: str
    sure: bool = False
    """It is an answer from the level or the chat, which no model could better."""
    held_as: str = ""
    """What the message is instead of an order, such as "a question"."""


@dataclass(frozen=True, kw_only=True)
class Errand(NoEdit):
    """A request about Callboard's own records, which only a server can carry out."""

    kind: Literal["lock", "unlock", "save", "run", "roll_back"]
    actors: tuple[Actor, ...] = ()
    name: str = ""
    count: int = 1
    memory_once_done: str = ""


@dataclass(frozen=True)
class Question(_Reading):
    """An edit is wanted, but something that only the user knows is missing."""

    reply: str


@dataclass(frozen=True)
class NotUnderstood(_Reading):
    """Some words could not be accounted for."""

    reply: str
    offer: str = ""
    """A plain request for the order that the other words hold."""
    ignored: str = ""


Reading = Edit | NoEdit | Question | NotUnderstood


class Stop(Exception):
    """Ends the work on one reading of a request, with the reply that it gets."""

    def __init__(self, reading: NoEdit | Question | NotUnderstood, slot: str = "") -> None:
        super().__init__(reading.reply)
        self.reading, self.slot = reading, slot


class Misread(Exception):
    """The words fit a form, but cannot mean that here. Another reading may do."""


def ask(reply: str, slot: str = "", *choices: str) -> Stop:
    """The next request may fill the slot."""
    return Stop(Question(reply, choices=choices), slot)


def decline(reply: str, *, sure: bool = False, held_as: str = "") -> Stop:
    return Stop(NoEdit(reply, sure, held_as))
