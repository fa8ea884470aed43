"""Finds the actors that a batch's actions are aimed at, before any of them runs."""

from __future__ import annotations

from typing import Any

import unreal

from . import level
from .level import CannotApply


class Targets:
    def __init__(self) -> None:
        actors = level.by_name(level.all_actors())
        self._actors = {name.casefold(): actor for name, actor in actors.items()}
        self.aimed_at: dict[str, unreal.Actor] = {}
        """Every actor found so far, by name."""
        self.deleted: set[str] = set()
        """Actors that an earlier action of the batch deletes."""
        self.remeshed: set[str] = set()
        """Actors that it gives another mesh, whose material slots are not known yet."""

    def get(self, name: str) -> unreal.Actor | None:
        """The actor with this unique name."""
        return self._actors.get(name.casefold())

    def of(self, params: dict[str, Any]) -> list[unreal.Actor]:
        """The actors meant, each once."""
        names = level.selection() if params.get("target") == "selection" else params["actorNames"]
        found = {key: actor for name in names for key, actor in self._find(name).items()}
        if not found:
            raise CannotApply("Nothing is selected.")
        self.aimed_at.update(found)
        return list(found.values())

    def _find(self, name: str) -> dict[str, unreal.Actor]:
        """The actor with this unique name, or else every actor with this label."""
        named = self.get(name)
        actors = self._labelled(name.casefold()) if named is None else [named]
        found = {key: a for key, a in level.by_name(actors).items() if key not in self.deleted}
        if not found:
            raise CannotApply(f"The level has no actor called {name}.")
        return found

    def _labelled(self, label: str) -> list[unreal.Actor]:
        return [a for a in self._actors.values() if level.label_of(a).casefold() == label]
