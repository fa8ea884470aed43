"""Actors. An actor's transform is its root component's, so undo needs both to be modified.

That transform is kept relative to the parent's, as in the engine, and so children follow.
"""

import copy
import itertools
import uuid

from . import _components as parts
from ._objects import Object, python_type, readable
from ._state import state
from ._values import (
    Array,
    Box,
    ComponentMobility,
    DetachmentRule,
    Guid,
    Name,
    PostProcessSettings,
    Vector,
)

_ROOT = property(lambda self: self._root)
_SERIALS = itertools.count()


class Actor(Object):
    _DEFAULTS = {
        "tags": [],
        "hidden": False,
        "actor_label": "",
        "folder_path": Name(),
        "_parent": None,
        "_socket": Name(),
    }
    _COMPONENTS = {"DefaultSceneRoot": parts.SceneComponent}
    tags = readable("tags")
    root_component = _ROOT
    _instance_guid = Guid()  # blank, but for an actor in an instance of a level
    _locked = False
    _listed = True  # in the Outliner
    _editor_moves = 0
    _boxed = None, None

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

    @property
    def _parent(self):
        return self._values["_parent"]

    def _children(self):
        """`_ever_attached` only grows, so undo has nothing to put right there."""
        return [actor for actor in self._ever_attached if actor._alive and actor._parent is self]

    def _descendants(self):
        found = self._children()
        for actor in found:
            found += actor._children()
        return found

    def _hang_from(self, parent, keep_world=True):
        world = self._root._world()
        self._set("_parent", parent)
        if parent:
            parent._ever_attached[self] = None
        if keep_world:
            self._root._put(world)

    def _box(self):
        solid = [part for part in self._components if part._values.get("static_mesh")]
        # Thousands of traces ask for it, and little moves in between.
        key = [dict(part._values) for part in self._components] if not self._parent else None
        if key is None or key != self._boxed[0]:
            self._boxed = key, Box._around(c for part in solid for c in part._box()._corners())
        return self._boxed[1]

    def _height_at(self, x, y):
        """Of its top, for a trace from above."""
        low, high = self._box().to_tuple()
        return high.z if low.x < x < high.x and low.y < y < high.y else None

    def _check_editable(self, name):
        super()._check_editable(name)
        if name in self._class._class_only:
            raise Exception(f"Property '{name}' cannot be edited on instances")

    def _edited(self, name=None):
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
        if Name(new_actor_label.strip()).is_none():
            state.log.append("Warning: SetActorLabel failed")
        else:
            self._set("actor_label", new_actor_label.strip())

    def get_folder_path(self):
        return self._get("folder_path")

    def set_folder_path(self, new_folder_path):
        self._set("folder_path", Name(new_folder_path))

    def get_level(self):
        return self._outer

    def get_actor_transform(self):
        return self._root._world()

    def get_actor_location(self):
        return self._root._world().translation

    def get_actor_rotation(self):
        return self._root._world()._rotator

    def get_actor_scale3d(self):
        return self._root._world().scale3d

    def _move(self, **parts):
        """Heeds no lock, and tells nobody."""
        world = self._root._world()
        vars(world).update(parts)
        self._root._put(world)

    def set_actor_location(self, new_location, sweep, teleport):
        self._move(translation=new_location)

    def set_actor_rotation(self, new_rotation, teleport_physics):
        self._move(_rotator=new_rotation)
        return True

    def set_actor_scale3d(self, new_scale3d):
        self._move(scale3d=new_scale3d)

    def get_actor_bounds(self, only_colliding_components, include_from_child_actors=False):
        return self._box()._centre_and_extent()

    def get_components_by_class(self, component_class=None):
        return Array.cast(parts.ActorComponent, self._of_class(component_class))

    def is_child_actor(self):
        return False

    def get_attach_parent_actor(self):
        return self._parent

    def get_attach_parent_socket_name(self):
        return self._get("_socket")

    def get_attached_actors(self, reset_array=True, recursively_include_attached_actors=False):
        found = self._descendants() if recursively_include_attached_actors else self._children()
        return Array.cast(Actor, found)

    def attach_to_actor(
        self,
        parent_actor,
        socket_name,
        location_rule,
        rotation_rule,
        scale_rule,
        weld_simulated_bodies=True,
    ):
        own, other = (a._root._get("mobility") for a in (self, parent_actor))
        is_cycle = parent_actor is self or parent_actor in self._descendants()
        if is_cycle or not parent_actor._alive or (own is ComponentMobility.STATIC is not other):
            state.log.append("Warning: AttachTo: Aborting.")
            return False
        self._hang_from(parent_actor, _keep_world(location_rule, rotation_rule, scale_rule))
        self._set("_socket", Name(socket_name))
        return True

    def detach_from_actor(
        self,
        location_rule=DetachmentRule.KEEP_RELATIVE,
        rotation_rule=DetachmentRule.KEEP_RELATIVE,
        scale_rule=DetachmentRule.KEEP_RELATIVE,
    ):
        self._hang_from(None, _keep_world(location_rule, rotation_rule, scale_rule))
        self._set("_socket", Name())


def _keep_world(*rules):
    return all(rule.name == "KEEP_WORLD" for rule in rules)


class LandscapeProxy(Actor):
    """`_ground` is a measured rectangle, as in a level file."""

    _MODULE = "Landscape"
    _COMPONENTS = {"RootComponent0": parts.SceneComponent, "Piece_0": parts.LandscapeComponent}

    def _box(self):
        heights = [z for row in self._ground["heights"] for z in row]
        low, high = self._ground["min"], self._ground["max"]
        return Box(Vector(*low, min(heights)), Vector(*high, max(heights)))

    def _height_at(self, x, y):
        (left, near), (right, far), rows = (self._ground[k] for k in ("min", "max", "heights"))
        if not (left <= x <= right and near <= y <= far):
            return None
        along = [_between(row, (y - near) / (far - near)) for row in rows]
        return _between(along, (x - left) / (right - left))


def _between(samples, share):
    index = min(int(share * (len(samples) - 1)), len(samples) - 2)
    rest = share * (len(samples) - 1) - index
    return samples[index] * (1 - rest) + samples[index + 1] * rest


class InstancedFoliageActor(Actor):
    _MODULE = "Foliage"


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
    actor = kind(level or state.current_level, name or _unused_name(actor_class._name))
    actor._class, actor._serial, actor._guid = actor_class, next(_SERIALS), Guid._of(uuid.uuid4())
    components = components or kind._COMPONENTS
    actor._components = [part(actor, part_name) for part_name, part in components.items()]
    actor._ever_attached = {}
    actor._values.update(actor_class._variables)
    actor._set("actor_label", name or actor_class._name.removesuffix("_C"))
    _arrive(actor)
    state.record(lambda: _leave(actor))
    return actor


def duplicate(original):
    """It goes to the current level, and keeps its parent only if that is there too."""
    components = {part._name: type(part) for part in original._components}
    twin = add(original._class, components=components)
    for index, part in enumerate(original._components):
        twin._components[index]._values = dict(part._values)
    twin._values = original._values | {"actor_label": f"{original._get('actor_label')}2"}
    if parent := twin._parent:
        twin._hang_from(parent if parent._outer is twin._outer else None)
    return twin


def destroy(actor):
    for child in actor._children():
        child.modify()
        child._root.modify()
        child._hang_from(None)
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
    stem += "_UAID_F4A475FF15A3736A02" * state.partitioned
    names = (f"{stem}_{number}" for number in numbers)
    return next(name for name in names if name not in state.world._used_names)
