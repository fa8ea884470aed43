"""What an editor says about itself with a request. Unknown keys are refused at every depth."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from planner.scene.vectors import Rot, Vec
from planner.wire.shapes import Flag, Integer, Number, Strict, Text, at_most

MAX_NAMES = 100_000

Count = Annotated[Integer, Field(ge=0)]
QualityTier = Literal["low", "medium", "high", "cinematic"]


class SelectedComponent(Strict):
    name: Text
    component_class: Text | None = Field(None, alias="class")


class SelectedActor(Strict):
    name: Text
    label: Text | None = None
    actor_class: Text | None = Field(None, alias="class")
    location: Vec | None = None
    rotation: Rot | None = None
    scale: Vec | None = None
    components: tuple[SelectedComponent, ...] | None = None


def _named(entry: object) -> object:
    return {"name": entry} if isinstance(entry, str) else entry


_Selected = Annotated[
    SelectedActor, BeforeValidator(_named, json_schema_input_type=str | SelectedActor)
]


class Place(Strict):
    map_name: Text | None = None
    level_name: Text | None = None


class Environment(Place):
    game_style: Text | None = None
    time_of_day: Text | None = None
    weather: Text | None = None


class Lighting(Strict):
    has_directional_light: Flag | None = None
    has_sky_light: Flag | None = None
    has_fog: Flag | None = None
    exposure_compensation: Number | None = None
    directional_light_intensity: Number | None = None
    sky_light_intensity: Number | None = None
    fog_density: Number | None = None


class Materials(Strict):
    style_hint: Text | None = None
    target_material_paths: tuple[Text, ...] | None = None
    selected_material_count: Count | None = None


class Performance(Strict):
    quality_tier: QualityTier | None = None
    target_fps: Number | None = None
    max_draw_calls: Count | None = None


class AssetLists(Strict):
    material_paths: tuple[Text, ...] | None = None
    mesh_paths: tuple[Text, ...] | None = None


class Context(Environment, Performance):
    """The editor's selection, and hints about the level. Every key is optional."""

    selection: Annotated[tuple[_Selected, ...] | None, at_most(MAX_NAMES)] = None
    selection_names: Annotated[tuple[Text, ...] | None, at_most(MAX_NAMES)] = None
    material_style: Text | None = None
    manual_stop: Flag | None = None
    level: Place | None = None
    environment: Environment | None = None
    lighting: Lighting | None = None
    materials: Materials | None = None
    performance: Performance | None = None
    assets: AssetLists | None = None

    def hint(
        self, key: Literal["map_name", "level_name", "game_style", "time_of_day", "weather"]
    ) -> str | None:
        """A hint may stand at the top, in `environment` or in `level`."""
        values = (getattr(holder, key, None) for holder in (self, self.environment, self.level))
        return next(filter(None, values), None)
