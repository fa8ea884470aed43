"""Finds the actors that a batch's actions are aimed at.

An actor is named by its unique name, by its label, or as `new:N`: the Nth that the session has
created. Names and labels mean what they meant before the batch began.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import unreal

from . import level
from .catalogue import Loader
from .level import CannotApply

_NEW = re.compile(r"new:([1-9][0-9]*)")


class Targets:
    def __init__(
        self, earlier: Sequence[str] = (), own: Sequence[tuple[str, unreal.Actor]] = ()
    ) -> None:
        """`earlier` names what earlier batches created. `own` grows as this one creates more."""
        actors = level.by_name(level.all_actors())
        self._actors = {name.casefold(): actor for name, actor in actors.items()}
        self._earlier, self._own = earlier, own
        self._deleted_by: dict[str, int] = {}
        self.index = 0
        """Of the action being checked. It cannot name what an action before it deletes."""
        self.aimed_at: dict[str, unreal.Actor] = {}
        """Every actor found so far, by name."""
        self.remeshed: set[str] = set()
        """Actors that the batch may give another mesh, whose material slots are not known yet."""
        self.assets = Loader()

    def is_own(self, name: str) -> bool:
        """Whether it names an actor that this batch is to create."""
        return _number(name) > len(self._earlier)

    def unique_name(self, name: str) -> str:
        """The engine's name for an actor of an earlier batch. Any other name is left as it is."""
        number = _number(name)
        return self._earlier[number - 1] if 0 < number <= len(self._earlier) else name

    def get(self, name: str) -> unreal.Actor | None:
        """The actor with this unique name."""
        return self._actors.get(name.casefold())

    def of(self, params: dict[str, Any]) -> list[unreal.Actor]:
        """The actors that an action is aimed at, each once."""
        names = level.selection() if params.get("target") == "selection" else params["actorNames"]
        if not names:
            raise CannotApply("Nothing is selected.")
        return self.named(names)

    def named(self, names: Iterable[str]) -> list[unreal.Actor]:
        found = {key: actor for name in names for key, actor in self._find(name).items()}
        self.aimed_at.update(found)
        return list(found.values())

    def one(self, name: str) -> unreal.Actor:
        """An actor that is only referred to, such as a parent."""
        first, *others = self._find(name).values()
        if others:
            raise CannotApply(f"{len(others) + 1} actors are labelled {name}.")
        return first

    def note_deleted(self, actors: Iterable[unreal.Actor]) -> None:
        self._deleted_by.update(dict.fromkeys(level.by_name(actors), self.index))

    def _find(self, name: str) -> dict[str, unreal.Actor]:
        found = {
            key: actor
            for key, actor in level.by_name(self._matching(name)).items()
            if self._deleted_by.get(key, self.index) >= self.index
        }
        if not found:
            raise CannotApply(f"The level has no actor called {self.unique_name(name)}.")
        return found

    def _matching(self, name: str) -> list[unreal.Actor]:
        if self.is_own(name):
            place = _number(name) - len(self._earlier) - 1
            return [actor for _, actor in self._own[place : place + 1]]
        if (named := self.get(self.unique_name(name))) is not None:
            return [named]
        return [] if _number(name) else self._by_label.get(name.casefold(), [])

    @cached_property
    def _by_label(self) -> dict[str, list[unreal.Actor]]:
        found: dict[str, list[unreal.Actor]] = {}
        for actor in self._actors.values():
            found.setdefault(level.label_of(actor).casefold(), []).append(actor)
        return found


def _number(name: str) -> int:
    """The N of `new:N`, and 0 for any other name."""
    match = _NEW.fullmatch(name)
    return int(match[1]) if match else 0
