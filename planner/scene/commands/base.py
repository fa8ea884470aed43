"""What every command has in common.

A command's class is its one definition: parameters, risk, cost, effect on a level, inverse and
wording. The JSON schema, the model's prompt and the docs table are generated from it.
"""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import ClassVar, Literal, Self, TypeVar

from pydantic import model_validator

from planner.scene.actors import Actor
from planner.scene.level import CannotApply, Level, find_asset
from planner.wire.shapes import Strict, Text

T = TypeVar("T")


class Risk(StrEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"

    @property
    def rank(self) -> int:
        return _RANKS[self]

    def at_least(self, other: "Risk") -> "Risk":
        return other if other.rank > self.rank else self


_RANKS = {risk: rank for rank, risk in enumerate(Risk)}


class Tier(StrEnum):
    """Who can run a command."""

    COMMON = "common"  # every version of the stock plugin
    LIGHTING = "lighting"  # later versions of it
    EXTENDED = "extended"  # Callboard's own editors
    SANDBOX = "sandbox"  # only the built-in editor
    LAYOUT = "layout"  # nobody: it is expanded to other commands first


class Irreversible(Exception):
    """An edit cannot be undone by another edit. The message says why."""


class Command(Strict):
    name: ClassVar[str]
    tier: ClassVar[Tier] = Tier.COMMON
    verb: ClassVar[str]
    """Sums up several uses at once: "Tag" in "Tag 4 actors"."""

    def gist(self) -> str:
        return self.verb

    def risk(self) -> Risk:
        return Risk.LOW

    def units(self, targets: int) -> int:
        """The cost against a session's budget of changes."""
        return targets

    def spawned(self) -> int:
        """How many actors it adds to the level."""
        return 0

    def restored(self) -> tuple[str, ...]:
        """The deleted actors that it brings back."""
        return ()

    def names(self) -> tuple[str, ...]:
        """The existing actors that it addresses."""
        return ()

    def asset_paths(self) -> tuple[str, ...]:
        return ()

    def apply(self, level: Level) -> None:
        """Change the level, or raise CannotApply."""
        raise NotImplementedError

    def inverse(self, before: Level) -> list["Command"]:
        """What restores the actors that existed before, or raise Irreversible."""
        raise NotImplementedError

    def sentence(self, subject: str) -> str:
        """What it does to `subject`, such as "3 actors", with no full stop."""
        raise NotImplementedError


class Targeted(Command):
    """A command that is aimed at existing actors."""

    target: Literal["selection", "byName"] = "byName"
    actor_names: tuple[Text, ...] | None = None
    """With byName: unique names, or labels."""

    @model_validator(mode="after")
    def _names_someone(self) -> Self:
        if self.target == "byName" and not self.actor_names:
            raise ValueError("actorNames must name at least one actor when target is byName")
        return self

    def names(self) -> tuple[str, ...]:
        return self.actor_names or () if self.target == "byName" else ()

    def aimed_at(self, names: Iterable[str]) -> Self:
        return self.model_copy(update={"target": "byName", "actor_names": tuple(names)})


class ActorCommand(Targeted):
    """A command that changes each of its targets in the same way."""

    def edit(self, actor: Actor, level: Level) -> Actor:
        raise NotImplementedError

    def undo(self, actor: Actor) -> Sequence[Targeted]:
        """What brings one actor back to how it is now, once this command has changed it."""
        raise NotImplementedError

    def apply(self, level: Level) -> None:
        for actor in [self.edit(actor, level) for actor in level.resolve(self.names())]:
            level.put(actor)

    def inverse(self, before: Level) -> list[Command]:
        if not self.names():
            raise Irreversible("it is not known which actors were selected")
        return merged(step for actor in before.resolve(self.names()) for step in self.undo(actor))


def merged(commands: Iterable[Targeted]) -> list[Command]:
    """Join commands that differ only in their targets."""
    names: dict[Targeted, list[str]] = {}
    for command in commands:
        names.setdefault(command.aimed_at(()), []).extend(command.names())
    return [command.aimed_at(targets) for command, targets in names.items()]


def earlier(value: T | None, actor: Actor, what: str) -> T:
    """A value that an inverse has to put back."""
    if value is None:
        raise Irreversible(f"the earlier {what} of {actor.title} is not known")
    return value


def loaded(path: str, listed: tuple[str, ...], level: Level) -> str:
    """The asset's path as the level lists it. The engine's own content is always there."""
    found = find_asset(listed, path)
    if not found and listed and level.complete and not path.startswith("/Engine/"):
        raise CannotApply(f"The project has no asset {path}.")
    return found or path
