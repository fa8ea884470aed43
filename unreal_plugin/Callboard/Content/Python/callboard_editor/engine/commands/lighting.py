"""The sun, the fog, the exposure, and single lights."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import unreal

from .. import level, values
from ..edit import Edit
from ..level import CannotApply
from ..targets import Targets
from .base import Params, Step, in_order, setting

_switched_on: dict[str, tuple[float, float]] = {}
"""Where we turned an exposure's override on: the bias that was in force, and the unused one."""


def set_sun_intensity(params: Params, targets: Targets) -> Step:
    return in_order(_sun_intensity(actor, params["intensity"]) for actor in targets.of(params))


def set_fog_density(params: Params, targets: Targets) -> Step:
    return in_order(fog_density(actor, params["density"]) for actor in targets.of(params))


def set_exposure(params: Params, targets: Targets) -> Step:
    return in_order(exposure(actor, params["exposureCompensation"]) for actor in targets.of(params))


def set_light(params: Params, targets: Targets) -> Step:
    writers: dict[str, Callable[[unreal.Actor, Any], Step]]
    writers = {"color": light_color, "intensity": light_intensity}
    return in_order(
        writer(actor, params[key])
        for actor in targets.of(params)
        for key, writer in writers.items()
        if key in params
    )


def light_color(actor: unreal.Actor, code: str) -> Step:
    red, green, blue = bytes.fromhex(code.lstrip("#"))
    color = unreal.Color(r=red, g=green, b=blue, a=255)
    return setting(actor, values.LIGHT_COLOR, color, _light(actor))


def light_intensity(actor: unreal.Actor, intensity: float) -> Step:
    return setting(actor, values.INTENSITY, float(intensity), _light(actor))


def fog_density(actor: unreal.Actor, density: float) -> Step:
    part = _part(actor, unreal.ExponentialHeightFogComponent, "fog density")
    return setting(actor, values.FOG_DENSITY, float(density), part)


def exposure(actor: unreal.Actor, stops: float) -> Step:
    value, part = values.VOLUME_SETTINGS, None
    if not isinstance(actor, unreal.PostProcessVolume):
        value = values.COMPONENT_SETTINGS
        part = _part(actor, unreal.PostProcessComponent, "exposure compensation")

    def step(edit: Edit) -> None:
        holder = actor if part is None else level.component(actor, part)
        settings: unreal.PostProcessSettings = value.read(holder)
        key = holder.get_path_name()
        if not settings.override_auto_exposure_bias:
            _switched_on[key] = (values.exposure_bias(settings), settings.auto_exposure_bias)
        # Without the override the engine ignores the number.
        was_in_force, unused = _switched_on.get(key, (None, 0.0))
        is_undo = settings.override_auto_exposure_bias and stops == was_in_force
        if is_undo:
            del _switched_on[key]
        settings.override_auto_exposure_bias = not is_undo
        settings.auto_exposure_bias = unused if is_undo else float(stops)
        edit.set(actor, value, settings, part)

    return step


def _sun_intensity(actor: unreal.Actor, intensity: float) -> Step:
    part = _part(actor, unreal.DirectionalLightComponent, "sunlight intensity")
    return setting(actor, values.INTENSITY, float(intensity), part)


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
