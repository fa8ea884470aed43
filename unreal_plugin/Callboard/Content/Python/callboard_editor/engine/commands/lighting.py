"""The sun, the fog, the exposure, and single lights."""

from __future__ import annotations

import unreal

from .. import level, values
from ..edit import Edit
from ..level import CannotApply
from ..targets import Targets
from ..values import Value
from .base import Params, Step, for_each


def set_sun_intensity(params: Params, targets: Targets) -> Step:
    kind, noun = unreal.DirectionalLightComponent, "sunlight intensity"
    return _setting(targets.of(params), kind, noun, values.INTENSITY, params["intensity"])


def set_fog_density(params: Params, targets: Targets) -> Step:
    kind, noun = unreal.ExponentialHeightFogComponent, "fog density"
    return _setting(targets.of(params), kind, noun, values.FOG_DENSITY, params["density"])


def set_exposure(params: Params, targets: Targets) -> Step:
    stops = float(params["exposureCompensation"])

    def locate(actor: unreal.Actor) -> tuple[unreal.Actor, Value, str | None]:
        if isinstance(actor, unreal.PostProcessVolume):
            return actor, values.VOLUME_SETTINGS, None
        part = _part(actor, unreal.PostProcessComponent, "exposure compensation")
        return actor, values.COMPONENT_SETTINGS, part

    def change(edit: Edit, target: tuple[unreal.Actor, Value, str | None]) -> None:
        actor, value, part = target
        holder = actor if part is None else level.component(actor, part)
        settings: unreal.PostProcessSettings = value.read(holder)
        # Without the override the engine ignores the number.
        settings.override_auto_exposure_bias = True
        settings.auto_exposure_bias = stops
        edit.set(actor, value, settings, part)

    return for_each(map(locate, targets.of(params)), change)


def set_light(params: Params, targets: Targets) -> Step:
    actors = targets.of(params)
    for actor in actors:
        _light(actor)
    return for_each(actors, lambda edit, actor: adjust_light(edit, actor, params))


def adjust_light(edit: Edit, actor: unreal.Actor, params: Params) -> None:
    if "color" in params:
        red, green, blue = bytes.fromhex(params["color"].lstrip("#"))
        color = unreal.Color(r=red, g=green, b=blue, a=255)
        edit.set(actor, values.LIGHT_COLOR, color, _light(actor))
    if "intensity" in params:
        edit.set(actor, values.INTENSITY, float(params["intensity"]), _light(actor))


def _setting(actors: list[unreal.Actor], kind: type, noun: str, value: Value, new: float) -> Step:
    parts = [(actor, _part(actor, kind, noun)) for actor in actors]
    return for_each(parts, lambda edit, found: edit.set(found[0], value, float(new), found[1]))


def _part(actor: unreal.Actor, kind: type, noun: str) -> str:
    part = values.first(kind, level.components_of(actor))
    if part is None:
        raise CannotApply(f"{level.label_of(actor)} has no {noun}.")
    return part.get_name()


def _light(actor: unreal.Actor) -> str:
    light = values.light_among(level.components_of(actor))
    if light is None:
        raise CannotApply(f"{level.label_of(actor)} is not a light.")
    return light.get_name()
