"""What the project offers: meshes, materials and actor classes."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import TypeVar

import unreal

from . import blueprints
from .level import CannotApply

_Asset = TypeVar("_Asset", bound=unreal.Object)

MOST_LISTED = 20_000
# Classes that the Blueprint compiler leaves behind.
_SCAFFOLDING = ("SKEL_", "REINST_", "TRASHCLASS_")


def assets() -> dict[str, list[str]] | None:
    """None while the editor is still discovering them. Nothing is loaded."""
    if unreal.AssetRegistryHelpers.get_asset_registry().is_loading_assets():
        return None
    blueprints.forget()
    classes = (path.rpartition(".")[2] for path in _class_paths())
    return {
        "meshPaths": _asset_paths("StaticMesh"),
        "materialPaths": _asset_paths("MaterialInterface"),
        "actorClasses": list(dict.fromkeys(classes))[:MOST_LISTED],
    }


class Loader:
    """Loads each asset and class once. It serves one batch, since a project's assets change."""

    def __init__(self) -> None:
        self._assets: dict[str, unreal.Object | None] = {}
        self._classes: dict[str, unreal.Class | None] = {}

    def load(self, path: str, kind: type[_Asset]) -> _Asset:
        if path not in self._assets:
            self._assets[path] = unreal.load_asset(path)
        asset = self._assets[path]
        if asset is None:
            raise CannotApply(f"The project has no asset {path}.")
        if not isinstance(asset, kind):
            raise CannotApply(f"{path} is a {asset.get_class().get_name()}, not a {kind.__name__}.")
        return asset

    def actor_class(self, wanted: str) -> unreal.Class:
        """The class with this name or path. There is no falling back on another one."""
        paths = self._paths_by_spelling.get(wanted.casefold(), [])
        if len(paths) > 1:
            choice = ", ".join(paths)
            raise CannotApply(f"Several classes are called {wanted}; use one of {choice}.")
        if paths and paths[0] not in self._classes:
            self._classes[paths[0]] = unreal.load_class(None, paths[0])
        found = self._classes[paths[0]] if paths else None
        if found is None:
            raise CannotApply(f"The project has no actor class {wanted}.")
        return found

    @cached_property
    def _paths_by_spelling(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in _class_paths():
            for spelling in _spellings(path):
                found.setdefault(spelling, []).append(path)
        return found


def _spellings(class_path: str) -> tuple[str, ...]:
    """/Game/BP_Door.BP_Door_C is also BP_Door_C, /Game/BP_Door.BP_Door and /Game/BP_Door."""
    path = class_path.casefold()
    package, _, name = path.rpartition(".")
    blueprint = (path.removesuffix("_c"), package) if name.endswith("_c") else ()
    return (path, name, *blueprint)


def _class_paths() -> list[str]:
    """Native classes and Blueprints, from every folder, whether or not they are loaded."""
    registry = unreal.AssetRegistryHelpers.get_asset_registry()
    actor = unreal.TopLevelAssetPath("/Script/Engine", "Actor")
    derived = registry.get_derived_class_names(
        unreal.Array.cast(unreal.TopLevelAssetPath, [actor]), set()
    )
    return _own_first(
        f"{found.package_name}.{found.asset_name}"
        for found in (actor, *derived)
        if not str(found.asset_name).startswith(_SCAFFOLDING)
    )


def _asset_paths(class_name: str) -> list[str]:
    registry = unreal.AssetRegistryHelpers.get_asset_registry()
    kind = unreal.TopLevelAssetPath("/Script/Engine", class_name)
    found = registry.get_assets_by_class(kind, True)
    paths = (f"{asset.package_name}.{asset.asset_name}" for asset in found or ())
    # The engine's own content can be used without being listed, and would crowd out the project's.
    return _own_first(path for path in paths if not path.startswith("/Engine/"))[:MOST_LISTED]


def _own_first(paths: Iterable[str]) -> list[str]:
    return sorted(set(paths), key=lambda path: (not path.startswith("/Game/"), path))
