"""Each value that a command can change: how to read it from the engine, and how to write it."""

from __future__ import annotations

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

import unreal

from . import level
from .level import CannotApply
from .numbers import single

_T = TypeVar("_T")


@dataclass(frozen=True)
class Value:
    """Writing what was read puts an object back as it was."""

    read: Callable[[Any], Any]
    write: Callable[[Any, Any], object]
    owner: type = object

    def fits(self, holder: unreal.Object) -> bool:
        return isinstance(holder, self.owner)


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

    return Value(read, write, owner)


@cache
def by_path(path: str) -> Value:
    """A property whose name is data: a row of the table, or a variable. Dots lead into structs."""
    *structs, name = path.split(".")

    def innermost(holder: Any) -> Any:
        for struct in structs:  # by reference, so a write reaches the holder
            holder = holder.get_editor_property(struct)
        return holder

    return Value(
        lambda holder: innermost(holder).get_editor_property(name),
        lambda holder, new: innermost(holder).set_editor_property(name, new),
    )


def can_be_set(actor: unreal.Actor, name: str) -> bool:
    """The engine says so only by refusing. This writes the same value, and tells nobody."""
    try:
        quietly = unreal.PropertyAccessChangeNotifyMode.NEVER
        actor.set_editor_property(name, actor.get_editor_property(name), quietly)
    except Exception:
        return False
    return True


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


def _transform(actor: unreal.Actor) -> tuple[unreal.Vector, unreal.Rotator, unreal.Vector]:
    return actor.get_actor_location(), actor.get_actor_rotation(), actor.get_actor_scale3d()


def _set_transform(
    actor: unreal.Actor, new: tuple[unreal.Vector, unreal.Rotator, unreal.Vector]
) -> None:
    """As the editor's gizmo does: it heeds locks, and reruns the construction script."""
    transform = unreal.Transform(location=new[0], rotation=new[1], scale=new[2])
    if not level.actor_subsystem().set_actor_transform(actor, transform):
        label = level.label_of(actor)
        raise CannotApply(f"The editor refused to move {label}. Is it, or its level, locked?")


def _set_label(actor: unreal.Actor, label: str) -> None:
    actor.set_actor_label(label)  # which refuses with no more than a warning in the log
    if actor.get_actor_label() != label.strip():
        raise CannotApply(f'The editor does not take "{label[:100]}" as a label.')


TRANSFORM = _of_actor(_transform, _set_transform)
LABEL = _of_actor(lambda actor: actor.get_actor_label(), _set_label)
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

MOBILITY = _editor_property(unreal.SceneComponent, "mobility")
_USES_TEMPERATURE = _editor_property(unreal.LightComponent, "use_temperature")
_TEMPERATURE = _editor_property(unreal.LightComponent, "temperature")
_USES_MESHS_COLLISION = _editor_property(unreal.StaticMeshComponent, "use_default_collision")

RELATIVE_TRANSFORM = (RELATIVE_LOCATION, RELATIVE_ROTATION, RELATIVE_SCALE)


def _collision(part: unreal.PrimitiveComponent) -> unreal.Name:
    return part.get_collision_profile_name()


def _set_collision(part: unreal.PrimitiveComponent, profile: unreal.Name) -> None:
    part.set_collision_profile_name(profile)


_COLLISION = Value(_collision, _set_collision)
CHANGED_WITH: dict[Value, tuple[Value, ...]] = {_COLLISION: (_USES_MESHS_COLLISION,)}
"""What else the writing of a value changes, and a rollback has to put back."""


@cache
def for_row(path: str, default: Any) -> Value:
    """Most rows of the table are plain properties."""
    if path == "collision_profile_name":
        return _COLLISION
    if path != "temperature":
        return by_path(path)

    # A temperature counts only while it is switched on, and the default one is white.
    def read(light: unreal.Object) -> float:
        return float(_TEMPERATURE.read(light) if _USES_TEMPERATURE.read(light) else default)

    def write(light: unreal.Object, kelvin: float) -> None:
        both = {"temperature": kelvin, "use_temperature": kelvin != default}
        light.set_editor_properties(both)

    value = Value(read, write)
    CHANGED_WITH[value] = (_TEMPERATURE, _USES_TEMPERATURE)
    return value


def exposure_bias(settings: unreal.PostProcessSettings) -> float:
    """The one in force: without its override, the project's default."""
    if settings.override_auto_exposure_bias:
        return single(settings.auto_exposure_bias)
    library = unreal.SystemLibrary
    return single(library.get_console_variable_float_value("r.DefaultFeature.AutoExposure.Bias"))


def light_among(parts: Sequence[unreal.SceneComponent]) -> unreal.SceneComponent | None:
    """An actor's light. Of several, as in a Blueprint sky, the sun."""
    sun = first(unreal.DirectionalLightComponent, parts)
    return first(unreal.LightComponentBase, parts) if sun is None else sun


def first(kind: type, parts: Sequence[unreal.SceneComponent]) -> unreal.SceneComponent | None:
    return next((part for part in parts if isinstance(part, kind)), None)


def slot_count(part: unreal.MeshComponent) -> int:
    """A component with no mesh yet can still be given a first material."""
    return max(part.get_num_materials(), 1)
