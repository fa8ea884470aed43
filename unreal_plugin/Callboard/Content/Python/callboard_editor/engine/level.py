"""The open level: what it is called, which actors it holds, and which are selected."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import PureWindowsPath
from typing import TypeVar

import unreal

_Subsystem = TypeVar("_Subsystem", bound="unreal.EditorSubsystem")


class CannotApply(Exception):
    """An edit does not fit the level. The message says why, in words for people."""


def _subsystem(kind: type[_Subsystem]) -> _Subsystem:
    found = unreal.get_editor_subsystem(kind)
    if found is None:
        raise CannotApply("The level editor is not running.")
    return found


def actor_subsystem() -> unreal.EditorActorSubsystem:
    return _subsystem(unreal.EditorActorSubsystem)


def world() -> unreal.World | None:
    return _subsystem(unreal.UnrealEditorSubsystem).get_editor_world()


def is_playing() -> bool:
    return _subsystem(unreal.LevelEditorSubsystem).is_in_play_in_editor()


def project() -> str:
    # A Windows path may use either slash, so this reads every platform's.
    return PureWindowsPath(unreal.Paths.get_project_file_path()).stem


def map_name() -> str:
    """Empty while no map is open."""
    opened = world()
    return "" if opened is None else opened.get_name()


def all_actors() -> list[unreal.Actor]:
    return list(actor_subsystem().get_all_level_actors())


def selected_actors() -> list[unreal.Actor]:
    return list(actor_subsystem().get_selected_level_actors())


def selection() -> list[str]:
    return list(by_name(selected_actors()))


def select(names: list[str]) -> None:
    """Select those of these actors that still exist, and no others."""
    if selection() != names:
        present = by_name(all_actors())
        actors = [present[name] for name in names if name in present]
        actor_subsystem().set_selected_level_actors(unreal.Array.cast(unreal.Actor, actors))


def exists(actor: unreal.Actor) -> bool:
    try:
        return unreal.SystemLibrary.is_valid(actor)
    except TypeError:
        # Once the engine has collected an actor, its handle cannot even be passed as an argument.
        return False


def by_name(actors: Iterable[unreal.Actor]) -> dict[str, unreal.Actor]:
    home = _map_package()
    return {_name(actor, home): actor for actor in actors}


def name_of(actor: unreal.Actor) -> str:
    return _name(actor, _map_package())


def _map_package() -> str:
    opened = world()
    return "" if opened is None else opened.get_path_name().partition(".")[0]


def _name(actor: unreal.Actor, home: str) -> str:
    """An object name is unique only within one level, so a sublevel's actors carry its path."""
    package = actor.get_path_name().partition(".")[0]
    return actor.get_name() if package == home else f"{actor.get_name()}@{package}"


def label_of(actor: unreal.Actor) -> str:
    return actor.get_actor_label().strip() or actor.get_name()


def components_of(actor: unreal.Actor) -> list[unreal.SceneComponent]:
    """The root first, and without the icons and arrows that only the editor draws."""
    root = actor.root_component
    others = [
        part
        for part in actor.get_components_by_class(unreal.SceneComponent.static_class())
        if isinstance(part, unreal.SceneComponent) and part != root and not part.is_editor_only
    ]
    return others if root is None else [root, *others]


def component(actor: unreal.Actor, name: str) -> unreal.SceneComponent:
    for part in components_of(actor):
        if part.get_name().casefold() == name.casefold():
            return part
    raise CannotApply(f"{label_of(actor)} has no component called {name}.")
