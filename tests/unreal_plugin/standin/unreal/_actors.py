"""Actors. An actor's transform is its root component's, so undo needs both to be modified."""

import copy
import itertools
import uuid

from . import _components as parts
from ._objects import Object, python_type, readable
from ._state import state
from ._values import Array, Guid, Name, PostProcessSettings

_ROOT = property(lambda self: self._root)
_SERIALS = itertools.count()


class Actor(Object):
    _DEFAULTS = {"tags": [], "actor_label": "", "folder_path": Name()}
    _COMPONENTS = {"DefaultSceneRoot": parts.SceneComponent}
    tags = readable("tags")
    root_component = _ROOT
    _instance_guid = Guid()  # blank, but for an actor in an instance of a level

    @property
    def actor_guid(self):
        return self._guid

    @property
    def actor_instance_guid(self):
        return self._instance_guid

    @property
    def _root(self):
        return self._components[0]

    def _set(self, name, value):
        super()._set(name, Array.cast(Name, value) if name == "tags" else value)

    def _edited(self):
        """A Blueprint's construction script runs again, and replaces all of its components."""
        if self._class._name.endswith("_C"):
            old, self._components = self._components, list(map(copy.copy, self._components))
            for part in old:
                part._replaced = True

    def _of_class(self, kind):
        kind = python_type(kind) or parts.ActorComponent
        return [part for part in self._components if isinstance(part, kind)]

    def get_actor_label(self, create_if_none=True):
        return self._get("actor_label")

    def set_actor_label(self, new_actor_label, mark_dirty=True):
        self._set("actor_label", new_actor_label.strip())

    def get_folder_path(self):
        return self._get("folder_path")

    def set_folder_path(self, new_folder_path):
        self._set("folder_path", Name(new_folder_path))

    def get_actor_location(self):
        return self._root._get("relative_location")

    def get_actor_rotation(self):
        return self._root._get("relative_rotation")

    def get_actor_scale3d(self):
        return self._root._get("relative_scale3d")

    def set_actor_location(self, new_location, sweep, teleport):
        self._root._set("relative_location", new_location)

    def set_actor_rotation(self, new_rotation, teleport_physics):
        self._root._set("relative_rotation", new_rotation)
        return True

    def set_actor_scale3d(self, new_scale3d):
        self._root._set("relative_scale3d", new_scale3d)

    def get_components_by_class(self, component_class=None):
        return Array.cast(parts.ActorComponent, self._of_class(component_class))

    def get_attach_parent_actor(self):
        return None


class StaticMeshActor(Actor):
    _COMPONENTS = {"StaticMeshComponent0": parts.StaticMeshComponent}
    static_mesh_component = _ROOT


class Light(Actor):
    light_component = _ROOT


class PointLight(Light):
    _COMPONENTS = {"LightComponent0": parts.PointLightComponent}


class SpotLight(Light):
    _COMPONENTS = {"LightComponent0": parts.SpotLightComponent}


class RectLight(Light):
    _COMPONENTS = {"LightComponent0": parts.RectLightComponent}


class DirectionalLight(Light):
    _COMPONENTS = {"LightComponent0": parts.DirectionalLightComponent}


class SkyLight(Actor):
    _COMPONENTS = {"SkyLightComponent0": parts.SkyLightComponent}
    light_component = _ROOT


class ExponentialHeightFog(Actor):
    _COMPONENTS = {"HeightFogComponent0": parts.ExponentialHeightFogComponent}
    component = _ROOT


class PostProcessVolume(Actor):
    _DEFAULTS = {"settings": PostProcessSettings(), "unbound": False}
    _COMPONENTS = {"BrushComponent0": parts.BrushComponent}
    settings = readable("settings")
    unbound = readable("unbound")


class CameraActor(Actor):
    _COMPONENTS = {"SceneComponent": parts.SceneComponent, "CameraComponent": parts.CameraComponent}


class CineCameraActor(CameraActor):
    _MODULE = "CinematicCamera"


class PlayerStart(Actor):
    _COMPONENTS = {"CollisionCapsule": parts.CapsuleComponent}


class TriggerBox(Actor):
    pass


class TriggerSphere(Actor):
    pass


class TargetPoint(Actor):
    pass


class DecalActor(Actor):
    pass


def add(actor_class, name=None, components=None, level=None):
    """Put a new actor in the level. `components` maps their names to their types."""
    kind = actor_class._type
    actor = kind(level or state.world._level, name or _unused_name(actor_class._name))
    actor._class, actor._serial, actor._guid = actor_class, next(_SERIALS), Guid._of(uuid.uuid4())
    components = components or kind._COMPONENTS
    actor._components = [part(actor, part_name) for part_name, part in components.items()]
    actor._set("actor_label", actor._name)
    _arrive(actor)
    state.record(lambda: _leave(actor))
    return actor


def duplicate(original):
    components = {part._name: type(part) for part in original._components}
    twin = add(original._class, components=components, level=original._outer)
    for index, part in enumerate(original._components):
        twin._components[index]._values = dict(part._values)
    twin._values = original._values | {"actor_label": f"{original._get('actor_label')}2"}
    return twin


def destroy(actor):
    _leave(actor)
    state.record(lambda: _arrive(actor))


def _arrive(actor):
    actor._alive = True
    state.present.add(actor)
    state.world._used_names.add(actor._name)


def _leave(actor):
    actor._alive = False
    state.present.discard(actor)
    if actor in state.selection:
        state.selection.remove(actor)


def _unused_name(stem):
    """A destroyed actor keeps its name while undo can bring it back."""
    numbers = state.world._numbers.setdefault(stem, itertools.count())
    names = (f"{stem}_{number}" for number in numbers)
    return next(name for name in names if name not in state.world._used_names)
