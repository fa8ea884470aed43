"""The open level: what it is called, which actors it holds, and which are selected."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import PureWindowsPath
from typing import TypeVar

import unreal

_Subsystem = TypeVar("_Subsystem", bound="unreal.EditorSubsystem")


class CannotApply(Exception):
    """An edit does not fit the level. The message says why, in words for people."""


def subsystem(kind: type[_Subsystem]) -> _Subsystem:
    found = unreal.get_editor_subsystem(kind)
    if found is None:
        raise CannotApply("The level editor is not running.")
    return found


def actor_subsystem() -> unreal.EditorActorSubsystem:
    return subsystem(unreal.EditorActorSubsystem)


def world() -> unreal.World | None:
    return subsystem(unreal.UnrealEditorSubsystem).get_editor_world()


def is_playing() -> bool:
    return subsystem(unreal.LevelEditorSubsystem).is_in_play_in_editor()


def is_mid_edit() -> bool:
    """Whether a transaction is open, as during a drag. An edit now would become part of it."""
    library, opened = unreal.SystemLibrary, world()
    if opened is None:
        return False
    if library.begin_transaction("Callboard", unreal.Text("Callboard"), opened) > 0:
        library.end_transaction()  # cancelling would cancel the outer one too
        return True
    library.cancel_transaction(0)
    return False


def project() -> str:
    # A Windows path may use either slash, so this reads every platform's.
    return PureWindowsPath(unreal.Paths.get_project_file_path()).stem


def map_name() -> str:
    """Empty while no map is open. If the project has several of that name, it is the path."""
    if not (package := _map_package()):
        return ""
    loading = unreal.AssetRegistryHelpers.get_asset_registry().is_loading_assets()
    return _unique_name(package, loading)


@lru_cache(maxsize=1)
def _unique_name(package: str, _while_loading: bool) -> str:
    registry, name = unreal.AssetRegistryHelpers.get_asset_registry(), package.rpartition("/")[2]
    maps = registry.get_assets_by_class(unreal.TopLevelAssetPath("/Script/Engine", "World"))
    namesakes = (found for found in maps or () if found.asset_name == unreal.Name(name))
    return (
        package if any(found.package_name != unreal.Name(package) for found in namesakes) else name
    )


@contextmanager
def adding_beside(actor: unreal.Actor | None) -> Iterator[None]:
    """New actors go to the current level, so this makes the actor's sublevel that for a while."""
    editor = subsystem(unreal.LevelEditorSubsystem)
    if actor is None or (current := editor.get_current_level()) == (wanted := actor.get_level()):
        yield
        return
    try:
        editor.set_current_level_by_name(_short_name(wanted))
        if editor.get_current_level() != wanted:
            raise CannotApply(
                f"Nothing can be added to the level of {label_of(actor)}. Is it locked?"
            )
        yield
    finally:
        editor.set_current_level_by_name(_short_name(current))


def _short_name(sublevel: unreal.Level) -> unreal.Name:
    return unreal.Name(sublevel.get_path_name().partition(".")[0].rpartition("/")[2])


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
    if isinstance(actor, (unreal.LandscapeProxy, unreal.InstancedFoliageActor)):
        return [] if root is None else [root]  # the rest are the engine's, and may be thousands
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
