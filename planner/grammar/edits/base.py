"""What every typed edit has in common."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from planner.grammar.clause import Clause
from planner.grammar.mentions import Mention
from planner.grammar.readings import ask
from planner.grammar.targets import Site
from planner.scene.actors import Actor
from planner.scene.commands import Command
from planner.scene.vectors import Vec


@dataclass(frozen=True)
class Wish:
    """One edit as it was asked for, before its actors are looked up."""

    target: Mention | None
    aspect: str = field(kw_only=True)  # what it changes: location, rotation, tag, delete...
    implied: bool = field(default=False, kw_only=True)  # "it is 30 too high"

    needs_actors: ClassVar[bool] = True

    def commands(self, actors: list[Actor], site: Site) -> Iterable[Command]:
        raise NotImplementedError

    def sparing(self, axes: frozenset[str]) -> "Wish":
        """The same wish without axes that it only took in by default."""
        return self


@dataclass(frozen=True)
class Plain(Wish):
    """A wish that is already a command, but for its targets."""

    command: Callable[..., Command]
    parameters: dict[str, object] = field(default_factory=dict)

    def commands(self, actors: list[Actor], site: Site) -> Iterable[Command]:
        yield self.command(actor_names=names(actors), **self.parameters)


Reader = Callable[[Clause], Sequence[Wish]]


def names(actors: Iterable[Actor]) -> tuple[str, ...]:
    return tuple(actor.name for actor in actors)


def vector(values: dict[str, float], default: float = 0) -> Vec:
    return Vec(*(float(values.get(axis, default)) for axis in "xyz"))


def location_of(actor: Actor) -> Vec:
    if actor.location is None:
        raise ask(f"I cannot see where {actor.title} is. Select it too, and ask again.")
    return actor.location


def sign_of(value: str) -> float:
    """Of a direction or a degree, such as "-z"."""
    return -1.0 if value.startswith("-") else 1.0
