"""What the project offers: meshes, materials and actor classes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeVar

import unreal

from .level import CannotApply

_Asset = TypeVar("_Asset", bound=unreal.Object)

MOST_LISTED = 20_000
# Classes that the Blueprint compiler leaves behind.
_SCAFFOLDING = ("SKEL_", "REINST_", "TRASHCLASS_")


def assets() -> dict[str, list[str]] | None:
    """None while the editor is still discovering them. Nothing is loaded."""
    if unreal.AssetRegistryHelpers.get_asset_registry().is_loading_assets():
        return None
    classes = (path.rpartition(".")[2] for path in _class_paths())
    return {
        "meshPaths": _asset_paths("StaticMesh"),
        "materialPaths": _asset_paths("MaterialInterface"),
        "actorClasses": list(dict.fromkeys(classes))[:MOST_LISTED],
    }


def load(path: str, kind: type[_Asset]) -> _Asset:
    asset = unreal.load_asset(path)
    if asset is None:
        raise CannotApply(f"The project has no asset {path}.")
    if not isinstance(asset, kind):
        raise CannotApply(f"{path} is a {asset.get_class().get_name()}, not a {kind.__name__}.")
    return asset


def actor_class(wanted: str) -> unreal.Class:
    """The class with this name or path. There is no falling back on another one."""
    known = _class_paths()
    paths = [path for path in known if wanted.casefold() in _spellings(path)]
    if len(paths) > 1:
        raise CannotApply(f"Several classes are called {wanted}; use one of {', '.join(paths)}.")
    found = unreal.load_class(None, paths[0]) if paths else None
    if found is None:
        raise CannotApply(f"The project has no actor class {wanted}.")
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
