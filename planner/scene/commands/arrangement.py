"""What the commands that need to know a level's shape have in common."""

import random
import zlib
from collections.abc import Sequence
from typing import ClassVar, Self

from planner.scene import hierarchy, placing
from planner.scene.actors import Actor
from planner.scene.commands.base import Command
from planner.scene.commands.bulk import SetActors
from planner.scene.commands.layouts import Layout
from planner.scene.level import CannotApply, Level
from planner.scene.shapes import Box
from planner.wire.shapes import Integer


def check_whole(level: Level) -> None:
    if not level.complete:
        raise CannotApply("That needs the whole level, and this editor sends only its selection.")


class Arrangement(Layout):
    """Works on a copy of the level, so that each actor meets those placed before it."""

    in_prompt = False
    carries: ClassVar[bool] = True
    """Whether a target that is attached to another just goes along with it."""

    def work(self, actors: list[Actor], level: Level) -> None:
        raise NotImplementedError

    def expand(self, level: Level) -> Sequence[Command]:
        check_whole(level)
        actors, scratch = level.resolve(self.names()), level.scratch()
        if len(actors) < self.fewest:
            raise CannotApply(f"That needs at least {self.fewest} selected or named actors.")
        self.work(hierarchy.outermost(level, actors) if self.carries else actors, scratch)
        changed = (change.after for change in scratch.take_changes())
        return SetActors.reaching(
            level, filter(None, [*changed, *(scratch.get(a.name) for a in actors)])
        )


def now(level: Level, actor: Actor) -> Actor:
    """It may have been carried since it was looked up."""
    return level.get(actor.name) or actor


def move(level: Level, actor: Actor, box: Box, goal: Box) -> None:
    hierarchy.place(level, placing.shifted(actor, box, goal))


def others(actors: list[Actor], anchor: Actor, level: Level) -> list[Actor]:
    """The targets, which must not include what they are measured from, or carry it."""
    for actor in actors:
        if actor.name != anchor.name and anchor.name in placing.family(level, actor):
            raise CannotApply(
                f"{anchor.title} is attached to {actor.title}, and would move with it."
            )
    if rest := [actor for actor in actors if actor.name != anchor.name]:
        return rest
    raise CannotApply(f"That would measure {anchor.title} from itself. Name another actor.")


class Seeded(Command):
    seed: Integer | None = None
    """The same seed gives the same result."""

    def seeded(self, level: Level) -> Self:
        """Without one, the level gives it: a preview holds, and asking again afterwards differs."""
        if self.seed is not None:
            return self
        state = (self, len(level), level.next_number, [level.get(n) for n in self.names()[:5]])
        return self.model_copy(update={"seed": zlib.crc32(repr(state).encode()) >> 1})

    def dice(self) -> random.Random:
        return random.Random(self.seed or 0)
