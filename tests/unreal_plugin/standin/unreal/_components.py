"""The parts of an actor."""

from ._objects import Object, readable
from ._values import (
    Box,
    Color,
    ComponentMobility,
    LightUnits,
    Name,
    PostProcessSettings,
    Rotator,
    StructBase,
    Transform,
    Vector,
)

_RELATIVE = ("relative_location", "relative_rotation", "relative_scale3d")


class ActorComponent(Object):
    _DEFAULTS = {"is_editor_only": False}
    is_editor_only = readable("is_editor_only")

    _replaced = False

    @property
    def _alive(self):
        return self._outer._alive and not self._replaced

    def _edited(self, name=None):
        self._outer._edited()


class SceneComponent(ActorComponent):
    _DEFAULTS = {
        "relative_location": Vector(),
        "relative_rotation": Rotator(),
        "relative_scale3d": Vector(1, 1, 1),
        "visible": True,
        "mobility": ComponentMobility.MOVABLE,
    }
    mobility = readable("mobility")
    relative_location = readable("relative_location")
    relative_rotation = readable("relative_rotation")
    relative_scale3d = readable("relative_scale3d")
    visible = readable("visible")

    def get_world_transform(self):
        return self._world()

    @property
    def _above(self):
        """What it hangs from: its actor's root, or the root of that actor's parent."""
        actor = self._outer
        return actor._root if self is not actor._root else actor._parent and actor._parent._root

    def _world(self):
        own, actor, above = Transform(*map(self._get, _RELATIVE)), self._outer, []
        actor = actor._values["_parent"] if self is actor._components[0] else actor
        while actor:
            above += [actor._components[0]._values]
            actor = actor._values["_parent"]
        for values in above:
            at, turn, scale = values[_RELATIVE[0]], values[_RELATIVE[1]], values[_RELATIVE[2]]
            # Tests walk long chains, and most links only shift.
            if turn.pitch or turn.yaw or turn.roll or not scale.x == scale.y == scale.z == 1:
                own = own._in_the_world(Transform(at, turn, scale))
            else:
                to = own.translation
                to.x, to.y, to.z = to.x + at.x, to.y + at.y, to.z + at.z
        return own

    def _put(self, world):
        own = world._relative_to(self._above._world()) if self._above else world
        for index, value in enumerate(own.to_tuple()):
            self._set(_RELATIVE[index], value)

    def _box(self):
        """In the world."""
        return Box._around([self._world().translation])

    def _edited(self, name=None):
        if name == "mobility" and self is self._outer._root:
            self._pass_on_mobility()
        super()._edited(name)

    def _pass_on_mobility(self):
        """Nothing is left less mobile than what it hangs from."""
        actor, own = self._outer, self._get("mobility")
        for part in (part for each in (actor, *actor._descendants()) for part in each._components):
            if part._get("mobility").value < own.value:
                part._set("mobility", own)
        above = self._above
        while above and own is ComponentMobility.STATIC:
            above._set("mobility", own)
            above = above._above


class BodyInstance(StructBase):
    """The engine hands it out by reference, so a change to it reaches its component."""

    def __init__(self, _part=None):
        self._part = _part

    def get_editor_property(self, name):
        return self._part._values[f"_{name}"]

    def set_editor_property(self, name, value):
        self.get_editor_property(name)
        self._part._set(f"_{name}", value)
        self._part._edited()


class PrimitiveComponent(SceneComponent):
    _DEFAULTS = {
        "cast_shadow": True,
        "body_instance": None,
        "_simulate_physics": False,
        "_collision": Name("BlockAll"),
    }

    def _get(self, name):
        return BodyInstance(self) if name == "body_instance" else super()._get(name)

    def get_collision_profile_name(self):
        return self._get("_collision")

    def set_collision_profile_name(self, collision_profile_name, update_overlaps=True):
        self._set("_collision", Name(collision_profile_name))
        if "use_default_collision" in self._values:
            self._set("use_default_collision", False)

    def _materials(self):
        return []

    def get_num_materials(self):
        return len(self._materials())

    def get_material(self, element_index):
        return dict(enumerate(self._materials())).get(element_index)

    def set_material(self, element_index, material):
        """Does nothing here, and never complains of a slot that is not there."""


class MeshComponent(PrimitiveComponent):
    _DEFAULTS = {"override_materials": []}

    def set_material(self, element_index, material):
        overrides = self._get("override_materials")
        overrides.extend([None] * (element_index + 1 - len(overrides)))
        overrides[element_index] = material
        self._set("override_materials", overrides)


class StaticMeshComponent(MeshComponent):
    _DEFAULTS = {
        "static_mesh": None,
        "use_default_collision": True,
        "mobility": ComponentMobility.STATIC,
    }
    static_mesh = readable("static_mesh")

    def get_local_bounds(self):
        mesh = self._get("static_mesh")
        return (mesh._box if mesh else Box()).to_tuple()

    def _box(self):
        mesh = self._get("static_mesh")
        corners = (mesh._box if mesh else Box())._corners()
        return Box._around(map(self._world().transform_location, corners))

    def _materials(self):
        """The mesh decides how many slots there are."""
        mesh, overrides = self._get("static_mesh"), dict(enumerate(self._get("override_materials")))
        own = mesh._materials if mesh else ()
        return [overrides.get(slot) or material for slot, material in enumerate(own)]

    def set_static_mesh(self, new_mesh):
        """False also means that the component has this mesh already."""
        changed = new_mesh is not self._get("static_mesh")
        self._set("static_mesh", new_mesh)
        return changed


class InstancedStaticMeshComponent(StaticMeshComponent):
    pass


class SplineMeshComponent(StaticMeshComponent):
    pass


class LandscapeComponent(PrimitiveComponent):
    pass


class CapsuleComponent(PrimitiveComponent):
    pass


class BrushComponent(PrimitiveComponent):
    pass


class CameraComponent(SceneComponent):
    _DEFAULTS = {"field_of_view": 90.0}


class PostProcessComponent(SceneComponent):
    _DEFAULTS = {"settings": PostProcessSettings()}
    settings = readable("settings")


class LightComponentBase(SceneComponent):
    _DEFAULTS = {
        "intensity": 8.0,
        "light_color": Color(255, 255, 255, 255),
        "cast_shadows": True,
        "mobility": ComponentMobility.STATIONARY,
    }
    intensity = readable("intensity")
    light_color = readable("light_color")


class SkyLightComponent(LightComponentBase):
    _DEFAULTS = {"intensity": 1.0}


class LightComponent(LightComponentBase):
    _DEFAULTS = {"temperature": 6500.0, "use_temperature": False}


class DirectionalLightComponent(LightComponent):
    _DEFAULTS = {"intensity": 10.0}


class LocalLightComponent(LightComponent):
    _DEFAULTS = {"attenuation_radius": 1000.0, "intensity_units": LightUnits.CANDELAS}


class PointLightComponent(LocalLightComponent):
    pass


class SpotLightComponent(PointLightComponent):
    _DEFAULTS = {"outer_cone_angle": 44.0}


class RectLightComponent(LocalLightComponent):
    pass


class ExponentialHeightFogComponent(SceneComponent):
    _DEFAULTS = {"fog_density": 0.02, "enable_volumetric_fog": False}
    fog_density = readable("fog_density")
