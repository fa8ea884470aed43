"""What Callboard knows of a level: all of it for a registered editor, else only a few actors."""

import copy
import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from planner.scene.actors import Actor
from planner.scene.changes import Change

_NEW_ACTOR = re.compile(r"new:([1-9]\d{0,5})")
_MAX_LOOSE_EDITS = 256


class CannotApply(Exception):
    """An edit does not fit the level. The message says why, in words for people."""


@dataclass(frozen=True)
class Assets:
    """What the project offers. An empty list means that nobody told us."""

    mesh_paths: tuple[str, ...] = ()
    material_paths: tuple[str, ...] = ()
    actor_classes: tuple[str, ...] = ()

    def find(self, wanted: str, kind: str) -> str | None:
        """The listed "class", "mesh" or "material" that a name or a path stands for."""
        return self._paths[kind].get(wanted.casefold())

    @cached_property
    def _paths(self) -> dict[str, dict[str, str]]:
        return {
            "mesh": _by_path(self.mesh_paths),
            "material": _by_path(self.material_paths),
            "class": {name.casefold(): name for name in self.actor_classes},
        }


def _by_path(paths: tuple[str, ...]) -> dict[str, str]:
    return {key: p for p in reversed(paths) for key in (p.casefold(), p.casefold().split(".")[0])}


def new_actor(number: int) -> str:
    """How a plan names the Nth actor that it creates, before the editor has named it."""
    return f"new:{number}"


def is_new_actor(name: str) -> bool:
    return _NEW_ACTOR.fullmatch(name) is not None


_Actors = dict[str, Actor | None]
"""By name in lower case. A deleted actor leaves None, which keeps its place and its name."""


class _Base:
    """The actors that copies of a level share. It never changes, so its indexes are built once."""

    def __init__(self, actors: _Actors) -> None:
        self.actors = actors

    @cached_property
    def labels(self) -> dict[str, dict[str, None]]:
        return _by_label(self.actors)


def _by_label(actors: _Actors) -> dict[str, dict[str, None]]:
    labels: dict[str, dict[str, None]] = {}
    for key, actor in actors.items():
        if actor:
            labels.setdefault(actor.title.casefold(), {})[key] = None
    return labels


class Level:
    """Actors by unique name, in level order. Names and labels match in any case, as in Unreal.

    Commands change a level in place, so take a `copy` first. A copy holds only its own edits, so
    it costs the same in a level of any size.
    """

    def __init__(
        self,
        actors: Iterable[Actor] = (),
        *,
        complete: bool = False,
        assets: Assets | None = None,
        map_name: str | None = None,
        level_name: str | None = None,
        created: Iterable[str] = (),
    ) -> None:
        self.complete = complete
        self.assets = assets or Assets()
        self.map_name = map_name
        self.level_name = level_name
        self.created = list(created)
        """The actors that the plan in hand has added, in order. "new:1" names the first."""
        self.next_number = 0
        """No new actor's name ends in a lower number."""
        self.reads: dict[str, None] | None = None
        """If set, gathers the names of the actors that commands look at."""
        self._base = _Base({actor.name.casefold(): actor for actor in actors})
        self._size = len(self._base.actors)
        self._edits: _Actors = {}
        self._edited_labels: dict[str, dict[str, None]] | None = None
        self._earlier: _Actors = {}

    def __iter__(self) -> Iterator[Actor]:
        return filter(None, self._all().values())

    def __len__(self) -> int:
        return self._size

    def __bool__(self) -> bool:
        return True

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Level) and not other.changes_from(self)

    def __repr__(self) -> str:
        return f"<Level {self.map_name!r}: {len(self)} actors>"

    __hash__ = None  # type: ignore[assignment]

    def copy(self) -> "Level":
        twin = copy.copy(self)
        twin._edits, twin.created = dict(self._edits), list(self.created)
        twin._edited_labels, twin._earlier, twin.reads = None, {}, None
        return twin

    def compact(self) -> None:
        """Keeps copies cheap, for a level that lives through many edits."""
        self._earlier = {}
        if len(self._edits) > _MAX_LOOSE_EDITS:
            self._base, self._edits, self._edited_labels = _Base(self._all()), {}, None

    def excerpt(self, names: Iterable[str]) -> "Level":
        """Only the actors that these names match."""
        actors = (actor for name in names for actor in self.find(name))
        return Level(actors, map_name=self.map_name, level_name=self.level_name)

    def get(self, name: str) -> Actor | None:
        """The actor with this unique name."""
        key = name.casefold()
        if self.created and (new := _NEW_ACTOR.fullmatch(key)) and int(new[1]) <= len(self.created):
            key = self.created[int(new[1]) - 1].casefold()
        return self._edits[key] if key in self._edits else self._base.actors.get(key)

    def labelled(self, label: str) -> list[Actor]:
        if self._edited_labels is None:
            self._edited_labels = _by_label(self._edits)
        label = label.casefold()
        keys = self._base.labels.get(label, {}) | self._edited_labels.get(label, {})
        return [a for a in map(self.get, keys) if a and a.title.casefold() == label]

    def find(self, name: str) -> list[Actor]:
        """The actor with this unique name, or else every actor with this label."""
        return [actor] if (actor := self.get(name)) else self.labelled(name)

    def resolve(self, names: Iterable[str]) -> list[Actor]:
        """The actors meant, each once. Where the level is only partly known, any name may exist."""
        found: dict[str, Actor] = {}
        for name in names:
            matches = self.find(name)
            if not matches and self.complete:
                raise CannotApply(f"The level has no actor called {name}.")
            found.update((actor.name.casefold(), actor) for actor in matches or [Actor(name)])
        self.note_read(found.values())
        return list(found.values())

    def note_read(self, actors: Iterable[Actor]) -> None:
        if self.reads is not None:
            self.reads.update((actor.name, None) for actor in actors)

    def put(self, actor: Actor) -> None:
        """Add an actor, or replace the one of the same name."""
        key = actor.name.casefold()
        self._write(key, actor)
        if self._edited_labels is not None:
            self._edited_labels.setdefault(actor.title.casefold(), {})[key] = None

    def create(self, actor: Actor) -> None:
        self.put(actor)
        self.created.append(actor.name)

    def remove(self, name: str) -> None:
        self._write(name.casefold(), None)

    def unused_name(self, actor_class: str) -> str:
        """Never a name that a deleted actor had, or a waiting plan could hit the wrong one."""
        for number in itertools.count(max(self.next_number, len(self))):
            key = f"{actor_class}_{number}".casefold()
            if key not in self._edits and key not in self._base.actors:
                break
        self.next_number = number + 1
        return f"{actor_class}_{number}"

    def take_changes(self) -> list[Change]:
        """What has changed since this was last called, or since the level was copied."""
        earlier, self._earlier = self._earlier, {}
        return _changes((old, self._edits[key]) for key, old in earlier.items())

    def changes_from(self, before: "Level") -> list[Change]:
        related = before._base is self._base
        keys = before._edits | self._edits if related else {**before._all(), **self._all()}
        return _changes((before.get(key), self.get(key)) for key in keys)

    def _all(self) -> _Actors:
        return self._base.actors | self._edits if self._edits else self._base.actors

    def _write(self, key: str, actor: Actor | None) -> None:
        old = self.get(key)
        self._earlier.setdefault(key, old)
        self._size += (actor is not None) - (old is not None)
        self._edits[key] = actor


def _changes(pairs: Iterable[tuple[Actor | None, Actor | None]]) -> list[Change]:
    return [Change(old, new) for old, new in pairs if old is not new and old != new]
