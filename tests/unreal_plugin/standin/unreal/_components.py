"""The parts of an actor."""

from ._objects import Object, readable
from ._values import Color, PostProcessSettings, Rotator, Vector


class ActorComponent(Object):
    _DEFAULTS = {"is_editor_only": False}
    is_editor_only = readable("is_editor_only")

    _replaced = False

    @property
    def _alive(self):
        return self._outer._alive and not self._replaced

    def _edited(self):
        self._outer._edited()


class SceneComponent(ActorComponent):
    _DEFAULTS = {
        "relative_location": Vector(),
        "relative_rotation": Rotator(),
        "relative_scale3d": Vector(1, 1, 1),
        "visible": True,
    }
    relative_location = readable("relative_location")
    relative_rotation = readable("relative_rotation")
    relative_scale3d = readable("relative_scale3d")
    visible = readable("visible")


class PrimitiveComponent(SceneComponent):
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
    _DEFAULTS = {"static_mesh": None}
    static_mesh = readable("static_mesh")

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


class CapsuleComponent(PrimitiveComponent):
    pass


class BrushComponent(PrimitiveComponent):
    pass


class CameraComponent(SceneComponent):
    pass


class PostProcessComponent(SceneComponent):
    _DEFAULTS = {"settings": PostProcessSettings()}
    settings = readable("settings")


class LightComponentBase(SceneComponent):
    _DEFAULTS = {"intensity": 8.0, "light_color": Color(255, 255, 255, 255)}
    intensity = readable("intensity")
    light_color = readable("light_color")


class SkyLightComponent(LightComponentBase):
    _DEFAULTS = {"intensity": 1.0}


class LightComponent(LightComponentBase):
    pass


class DirectionalLightComponent(LightComponent):
    _DEFAULTS = {"intensity": 10.0}


class LocalLightComponent(LightComponent):
    pass


class PointLightComponent(LocalLightComponent):
    pass


class SpotLightComponent(PointLightComponent):
    pass


class RectLightComponent(LocalLightComponent):
    pass


class ExponentialHeightFogComponent(SceneComponent):
    _DEFAULTS = {"fog_density": 0.02}
    fog_density = readable("fog_density")
