"""Parents and children. Attaching and detaching move nothing."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TypeVar

import unreal

from . import level
from .level import CannotApply
from .values import Value

_Change = TypeVar("_Change")


def parent_of(actor: unreal.Actor) -> unreal.Actor | None:
    return actor.get_attach_parent_actor()


def children_of(actor: unreal.Actor) -> list[unreal.Actor]:
    return list(actor.get_attached_actors())


def to(parent: unreal.Actor | None) -> tuple[unreal.Actor | None, unreal.Name]:
    """A value of PARENT."""
    return parent, unreal.Name("None")


def _read(actor: unreal.Actor) -> tuple[unreal.Actor | None, unreal.Name]:
    return parent_of(actor), actor.get_attach_parent_socket_name()


def _write(actor: unreal.Actor, new: tuple[unreal.Actor | None, unreal.Name]) -> None:
    parent, socket = new
    if parent is None:
        stay = unreal.DetachmentRule.KEEP_WORLD
        actor.detach_from_actor(stay, stay, stay)
        return
    keep = unreal.AttachmentRule.KEEP_WORLD
    actor.attach_to_actor(parent, socket, keep, keep, keep, weld_simulated_bodies=False)
    if parent_of(actor) != parent:
        names = f"{level.label_of(actor)} to {level.label_of(parent)}"
        raise CannotApply(f"The editor refused to attach {names}.")


PARENT = Value(_read, _write)


def with_descendants(actors: dict[str, unreal.Actor]) -> dict[str, unreal.Actor]:
    """By name. Each is visited once, however many of its ancestors are given."""
    found, queue = dict(actors), list(actors.values())
    for actor in queue:
        if level.exists(actor) and (children := children_of(actor)):
            new = {name: c for name, c in level.by_name(children).items() if name not in found}
            found.update(new)
            queue += new.values()
    return found


def check_pairs(
    pairs: Iterable[tuple[unreal.Actor, unreal.Actor]], mobilities: dict[str, str]
) -> None:
    """Each child and its parent, with the mobilities that some are about to get, by name.

    Left to itself, the engine either refuses in its log or changes the other actor's mobility.
    """

    def is_static(actor: unreal.Actor) -> bool:
        planned = mobilities.get(level.name_of(actor))
        if planned is None:
            return bool(actor.root_component.mobility == unreal.ComponentMobility.STATIC)
        return planned == "Static"

    for child, parent in pairs:
        one, other = level.label_of(child), level.label_of(parent)
        if child.root_component is None or parent.root_component is None:
            raise CannotApply(f"{one} and {other} both need a place in the world to be attached.")
        if child.get_level() != parent.get_level():
            raise CannotApply(f"{one} cannot be attached to {other}, which is in another sublevel.")
        if is_static(child) and not is_static(parent):
            raise CannotApply(
                f"Unreal does not let {one}, which is Static, hang from {other}, which is not."
                f" Make {one} Movable, or {other} Static."
            )


def parents_first(
    changes: Sequence[tuple[unreal.Actor, _Change]],
) -> list[tuple[unreal.Actor, _Change]]:
    if len(changes) < 2:
        return list(changes)
    depths: dict[str, int] = {}
    return sorted(changes, key=lambda change: _depth(change[0], depths))


def _depth(actor: unreal.Actor | None, known: dict[str, int]) -> int:
    """Remembers each ancestor's too, so that a long chain of attachments is walked once."""
    chain = []
    while actor is not None and actor.get_path_name() not in known:
        chain.append(actor.get_path_name())
        actor = parent_of(actor)
    depth = 0 if actor is None else known[actor.get_path_name()]
    for path in reversed(chain):
        depth += 1
        known[path] = depth
    return depth
