"""Each value that a command can change: how to read it from the engine, and how to write it."""

from __future__ import annotations

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import unreal

from .level import CannotApply

_T = TypeVar("_T")


@dataclass(frozen=True)
class Value:
    """Writing what was read puts an object back as it was."""

    read: Callable[[Any], Any]
    write: Callable[[Any, Any], object]


def _editor_property(owner: type[unreal.Object], name: str) -> Value:
    """Only set_editor_property runs the editor's change hooks.

    A type checker cannot see a wrong name, so CI looks each one up in its owner's documentation.
    """

    def read(holder: unreal.Object) -> object:
        # The engine hands out structs and arrays by reference.
        return copy.copy(holder.get_editor_property(name))

    def write(holder: unreal.Object, value: object) -> None:
        if not isinstance(holder, owner):
            raise CannotApply(f"{holder.get_name()} is not a {owner.__name__}.")
        holder.set_editor_property(name, value)

    return Value(read, write)


def _of_actor(
    read: Callable[[unreal.Actor], _T], write: Callable[[unreal.Actor, _T], object]
) -> Value:
    """Gives the two functions their types, so that the calls in them are checked."""
    return Value(read, write)


def _mesh(part: unreal.StaticMeshComponent) -> unreal.StaticMesh:
    return part.static_mesh


def _set_mesh(part: unreal.StaticMeshComponent, mesh: unreal.StaticMesh) -> None:
    # The engine also answers False when the component has that mesh already.
    if part.static_mesh != mesh and not part.set_static_mesh(mesh):
        raise CannotApply(f"The editor refused to change the mesh of {part.get_name()}.")


LOCATION = _of_actor(
    lambda actor: actor.get_actor_location(),
    lambda actor, new: actor.set_actor_location(new, sweep=False, teleport=True),
)
ROTATION = _of_actor(
    lambda actor: actor.get_actor_rotation(),
    lambda actor, new: actor.set_actor_rotation(new, teleport_physics=True),
)
SCALE = _of_actor(
    lambda actor: actor.get_actor_scale3d(), lambda actor, new: actor.set_actor_scale3d(new)
)
LABEL = _of_actor(
    lambda actor: actor.get_actor_label(), lambda actor, new: actor.set_actor_label(new)
)
FOLDER = _of_actor(
    lambda actor: actor.get_folder_path(), lambda actor, new: actor.set_folder_path(new)
)
TAGS = _editor_property(unreal.Actor, "tags")

RELATIVE_LOCATION = _editor_property(unreal.SceneComponent, "relative_location")
RELATIVE_ROTATION = _editor_property(unreal.SceneComponent, "relative_rotation")
RELATIVE_SCALE = _editor_property(unreal.SceneComponent, "relative_scale3d")
VISIBLE = _editor_property(unreal.SceneComponent, "visible")
MESH = Value(_mesh, _set_mesh)
# A slot with no override follows its mesh. Putting back the material that it showed would pin it.
MATERIAL_OVERRIDES = _editor_property(unreal.MeshComponent, "override_materials")

INTENSITY = _editor_property(unreal.LightComponentBase, "intensity")
LIGHT_COLOR = _editor_property(unreal.LightComponentBase, "light_color")
FOG_DENSITY = _editor_property(unreal.ExponentialHeightFogComponent, "fog_density")
VOLUME_SETTINGS = _editor_property(unreal.PostProcessVolume, "settings")
COMPONENT_SETTINGS = _editor_property(unreal.PostProcessComponent, "settings")

WORLD_TRANSFORM = (LOCATION, ROTATION, SCALE)
RELATIVE_TRANSFORM = (RELATIVE_LOCATION, RELATIVE_ROTATION, RELATIVE_SCALE)


def light_among(parts: Sequence[unreal.SceneComponent]) -> unreal.SceneComponent | None:
    """An actor's light. Of several, as in a Blueprint sky, the sun."""
    sun = first(unreal.DirectionalLightComponent, parts)
    return first(unreal.LightComponentBase, parts) if sun is None else sun


def first(kind: type, parts: Sequence[unreal.SceneComponent]) -> unreal.SceneComponent | None:
    return next((part for part in parts if isinstance(part, kind)), None)


def slot_count(part: unreal.MeshComponent) -> int:
    """A component with no mesh yet can still be given a first material."""
    return max(part.get_num_materials(), 1)
