"""What Callboard knows of a level: all of it for a registered editor, else only a few actors."""

import copy
import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from planner.scene.actors import Actor


class CannotApply(Exception):
    """An edit does not fit the level. The message says why, in words for people."""


@dataclass(frozen=True, slots=True)
class Assets:
    """What the project offers. An empty list means that nobody told us."""

    mesh_paths: tuple[str, ...] = ()
    material_paths: tuple[str, ...] = ()
    actor_classes: tuple[str, ...] = ()


def asset_name(path: str) -> str:
    """/Game/Materials/M_Mud.M_Mud is called M_Mud."""
    return path.rpartition("/")[2].partition(".")[0]


def find_asset(paths: Iterable[str], wanted: str) -> str | None:
    """The listed path that an object or package path stands for, as the editor matches them."""
    wanted = wanted.casefold()
    return next((p for p in paths if wanted in (p.casefold(), p.casefold().split(".")[0])), None)


class Level:
    """Actors by unique name, in level order. Names and labels match in any case, as in Unreal.

    Commands change a level in place, so take a `copy` first. That is cheap: actors are frozen.
    """

    def __init__(
        self,
        actors: Iterable[Actor] = (),
        *,
        complete: bool = False,
        assets: Assets | None = None,
        map_name: str | None = None,
        level_name: str | None = None,
    ) -> None:
        self.complete = complete
        self.assets = assets or Assets()
        self.map_name = map_name
        self.level_name = level_name
        self._actors = {actor.name.casefold(): actor for actor in actors}
        self._labels: dict[str, list[str]] | None = None

    def __iter__(self) -> Iterator[Actor]:
        return iter(self._actors.values())

    def __len__(self) -> int:
        return len(self._actors)

    def __bool__(self) -> bool:
        return True

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Level) and self._actors == other._actors

    def __repr__(self) -> str:
        return f"<Level {self.map_name!r}: {len(self)} actors>"

    __hash__ = None  # type: ignore[assignment]

    def copy(self) -> "Level":
        twin = copy.copy(self)
        twin._actors = dict(self._actors)
        return twin

    def excerpt(self, names: Iterable[str]) -> "Level":
        """Only the actors that these names match."""
        actors = (actor for name in names for actor in self.find(name))
        return Level(actors, map_name=self.map_name, level_name=self.level_name)

    def get(self, name: str) -> Actor | None:
        """The actor with this unique name."""
        return self._actors.get(name.casefold())

    def find(self, name: str) -> list[Actor]:
        """The actor with this unique name, or else every actor with this label."""
        if actor := self.get(name):
            return [actor]
        if self._labels is None:
            labels: dict[str, list[str]] = {}
            for key, actor in self._actors.items():
                labels.setdefault(actor.title.casefold(), []).append(key)
            self._labels = labels
        return [self._actors[key] for key in self._labels.get(name.casefold(), ())]

    def resolve(self, names: Iterable[str]) -> list[Actor]:
        """The actors meant, each once. Where the level is only partly known, any name may exist."""
        found: dict[str, Actor] = {}
        for name in names:
            matches = self.find(name)
            if not matches and self.complete:
                raise CannotApply(f"The level has no actor called {name}.")
            found.update((actor.name.casefold(), actor) for actor in matches or [Actor(name)])
        return list(found.values())

    def put(self, actor: Actor) -> None:
        """Add an actor, or replace the one of the same name."""
        old = self.get(actor.name)
        if old is None or old.title != actor.title:
            self._labels = None
        self._actors[actor.name.casefold()] = actor

    def remove(self, actor: Actor) -> None:
        self._actors.pop(actor.name.casefold(), None)
        self._labels = None

    def unused_name(self, actor_class: str) -> str:
        names = (f"{actor_class}_{number}" for number in itertools.count(len(self)))
        return next(name for name in names if not self.get(name))
