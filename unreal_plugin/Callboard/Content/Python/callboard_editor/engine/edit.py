"""Changes to the level that can be taken back.

Cancelling a transaction reverts nothing, so every change first notes how to undo itself.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import unreal

from . import level
from .level import CannotApply
from .values import Value


class Edit:
    """Use it inside a transaction."""

    def __init__(self) -> None:
        self.touched: dict[str, unreal.Actor] = {}
        """Every actor changed, added or deleted, by name."""
        self.created: list[tuple[str, unreal.Actor]] = []
        """The actors added, in order, each with its name."""
        self.destroyed: list[str] = []
        self.doomed: list[unreal.Actor] = []
        """To be destroyed once all else is done, since no value can bring an actor back."""
        self.selection: list[str] | None = None
        """What to select afterwards, if not what was selected before."""
        self._undo: list[tuple[unreal.Actor, Callable[[], object]]] = []

    def set(self, actor: unreal.Actor, value: Value, new: object, part: str | None = None) -> None:
        """Change a value of the actor, or of its component with that name."""
        value.write(self.remember(actor, value, part), new)

    def remember(self, actor: unreal.Actor, value: Value, part: str | None) -> unreal.Object:
        """Get ready for a change to a value, and give the object that holds it."""
        self.touched[level.name_of(actor)] = actor
        holder = _modified(actor, part)
        self._undo.append((actor, partial(_put_back, actor, part, value, value.read(holder))))
        return holder

    def add(self, actor: unreal.Actor | None, what: str) -> unreal.Actor:
        """Take charge of an actor that the engine was asked to make."""
        if actor is None:
            raise CannotApply(f"The editor could not {what}.")
        self._undo.append((actor, partial(_destroy, actor)))
        name = level.name_of(actor)
        self.touched[name] = actor
        self.created.append((name, actor))
        return actor

    def destroy(self, actor: unreal.Actor) -> None:
        """The one change that `roll_back` cannot take back."""
        name = level.name_of(actor)
        self.touched[name] = actor
        _destroy(actor)
        self.destroyed.append(name)

    def roll_back(self) -> None:
        """Restore as much as can be. The caller finds out how much by looking at the level."""
        while self._undo:
            actor, undo = self._undo.pop()
            try:
                if level.exists(actor):
                    undo()
            except Exception as error:
                unreal.log_warning(f"Callboard could not restore a value: {error}")


def _modified(actor: unreal.Actor, part: str | None) -> unreal.Object:
    """The engine's undo records only the objects on which modify() was called.

    A component is found by name each time: editing a Blueprint actor replaces all of its own.
    """
    actor.modify()
    inner = actor.root_component if part is None else level.component(actor, part)
    if inner is not None:
        inner.modify()
    return actor if part is None else inner


def _put_back(actor: unreal.Actor, part: str | None, value: Value, old: object) -> None:
    holder = _modified(actor, part)
    if value.read(holder) != old:  # what refused the new value would refuse the old one too
        value.write(holder, old)


def _destroy(actor: unreal.Actor) -> None:
    if not level.exists(actor):
        return  # a child actor goes with its parent
    label = level.label_of(actor)
    actor.modify()
    if not level.actor_subsystem().destroy_actor(actor):
        raise CannotApply(f"The editor refused to delete {label}.")
