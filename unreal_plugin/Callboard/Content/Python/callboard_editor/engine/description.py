"""An actor in the server's level-file format."""

from __future__ import annotations

import math
from typing import Any

import unreal

from . import level, values

UNMOVED = {"location": [0, 0, 0], "rotation": [0, 0, 0], "scale": [1, 1, 1]}
_WHITE = "#FFFFFF"
_LARGEST = 1e12
_POST_PROCESSING = (unreal.PostProcessVolume, unreal.PostProcessComponent)


def describe(actor: unreal.Actor) -> dict[str, Any] | None:
    """None if the actor has been deleted since its handle was taken."""
    if not level.exists(actor):
        return None
    parts, folder = level.components_of(actor), actor.get_folder_path()
    return {
        "name": level.name_of(actor),
        "guid": _guid(actor),
        "label": level.label_of(actor),
        "class": actor.get_class().get_name(),
        **_placement(*(value.read(actor) for value in values.WORLD_TRANSFORM)),
        "tags": [text for tag in actor.tags if (text := str(tag).strip())],
        "folder": "" if folder.is_none() else str(folder),
        "components": [_component(part, is_root=part == actor.root_component) for part in parts],
        **_lighting(actor, parts),
    }


def _guid(actor: unreal.Actor) -> str:
    """Tells an actor from a later one of the same name.

    `actor_guid` repeats across instances of one level. The instance's own may be missing, in an
    older engine, or blank.
    """
    try:
        instance = actor.actor_instance_guid.to_string()
    except AttributeError:
        instance = ""
    return instance if instance.strip("0-") else actor.actor_guid.to_string()


def _component(part: unreal.SceneComponent, *, is_root: bool) -> dict[str, Any]:
    found: dict[str, Any] = {"name": part.get_name(), "class": part.get_class().get_name()}
    if isinstance(part, unreal.StaticMeshComponent):
        found["mesh"] = path_of(part.static_mesh)
    if isinstance(part, unreal.MeshComponent):
        slots = range(values.slot_count(part))
        found["materials"] = [path_of(part.get_material(slot)) for slot in slots]
        found["visible"] = bool(values.VISIBLE.read(part))
    if not is_root:
        relative = _placement(*(value.read(part) for value in values.RELATIVE_TRANSFORM))
        if relative != UNMOVED:
            found["relative"] = relative
    return found


def _lighting(actor: unreal.Actor, parts: list[unreal.SceneComponent]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    if (light := values.light_among(parts)) is not None:
        found["intensity"] = _single(values.INTENSITY.read(light))
        color = values.LIGHT_COLOR.read(light)
        if (code := f"#{color.r:02X}{color.g:02X}{color.b:02X}") != _WHITE:
            found["color"] = code
    if (fog := values.first(unreal.ExponentialHeightFogComponent, parts)) is not None:
        found["density"] = _single(values.FOG_DENSITY.read(fog))
    graded = [o for o in (actor, *parts) if isinstance(o, _POST_PROCESSING)]
    if graded:
        found["exposureCompensation"] = _single(graded[0].settings.auto_exposure_bias)
    return found


def _placement(
    location: unreal.Vector, rotation: unreal.Rotator, scale: unreal.Vector
) -> dict[str, list[float]]:
    return {
        "location": [_rounded(cm, 3) for cm in (location.x, location.y, location.z)],
        "rotation": [_rounded(angle, 3) for angle in (rotation.pitch, rotation.yaw, rotation.roll)],
        "scale": [_rounded(factor, 5) for factor in (scale.x, scale.y, scale.z)],
    }


def _single(number: float) -> float:
    """A 32-bit float as it was typed: 0.02, not 0.019999999552965164."""
    return _rounded(float(f"{number:.7g}"), 6)


def _rounded(number: float, digits: int) -> float:
    # The server refuses a whole level for one number that is not finite, or is absurdly large.
    if math.isnan(number):
        return 0.0
    return round(max(-_LARGEST, min(number, _LARGEST)), digits) + 0.0


def path_of(asset: unreal.Object | None) -> str:
    return "" if asset is None else asset.get_path_name()
