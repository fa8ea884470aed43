"""An actor in the server's level-file format."""

from __future__ import annotations

import itertools
from typing import Any

import unreal

from . import attachment, blueprints, level, properties, values
from .numbers import enclosing, ends, placement, single
from .survey import bounds_of_mesh

UNMOVED = {"location": [0, 0, 0], "rotation": [0, 0, 0], "scale": [1, 1, 1]}
_WHITE = "#FFFFFF"
_POST_PROCESSING = (unreal.PostProcessVolume, unreal.PostProcessComponent)


def describe(actor: unreal.Actor) -> dict[str, Any] | None:
    """None if the actor has been deleted since its handle was taken."""
    if not level.exists(actor):
        return None
    parts, folder = level.components_of(actor), actor.get_folder_path()
    parent, blueprint = attachment.parent_of(actor), blueprints.of(actor)
    if_any = {
        "parent": None if parent is None else level.name_of(parent),
        "properties": properties.read(actor, parts),
        "baseClasses": blueprint and blueprint.base_classes,
    }
    return {
        "name": level.name_of(actor),
        "guid": _guid(actor),
        "label": level.label_of(actor),
        "class": actor.get_class().get_name(),
        **placement(*values.TRANSFORM.read(actor)),
        "tags": [text for tag in actor.tags if (text := str(tag).strip())],
        "folder": "" if folder.is_none() else str(folder),
        "components": [_component(part, is_root=part == actor.root_component) for part in parts],
        **_lighting(actor, parts),
        **_shape(actor, parts),
        **{key: value for key, value in if_any.items() if value},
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
    if not is_root and (relative := _relative(part)) != UNMOVED:
        found["relative"] = relative
    return found


def _lighting(actor: unreal.Actor, parts: list[unreal.SceneComponent]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    if (light := values.light_among(parts)) is not None:
        found["intensity"] = single(values.INTENSITY.read(light))
        color = values.LIGHT_COLOR.read(light)
        if (code := f"#{color.r:02X}{color.g:02X}{color.b:02X}") != _WHITE:
            found["color"] = code
    if (fog := values.first(unreal.ExponentialHeightFogComponent, parts)) is not None:
        found["density"] = single(values.FOG_DENSITY.read(fog))
    graded = [o for o in (actor, *parts) if isinstance(o, _POST_PROCESSING)]
    if graded:
        found["exposureCompensation"] = values.exposure_bias(graded[0].settings)
    return found


def _shape(actor: unreal.Actor, parts: list[unreal.SceneComponent]) -> dict[str, Any]:
    """Its bounds, unless they are those of its one mesh."""
    meshes = [part for part in parts if isinstance(part, unreal.MeshComponent) and _has_mesh(part)]
    lone = meshes[0] if len(meshes) == 1 and _is_plain(meshes[0]) else None
    if not meshes or (lone is not None and lone == actor.root_component):
        return {}
    frame = actor.get_actor_transform()
    bounds = enclosing(frame.inverse_transform_location(c) for m in meshes for c in _corners(m))
    if isinstance(lone, unreal.StaticMeshComponent) and _relative(lone) == UNMOVED:
        return {} if bounds == bounds_of_mesh(lone.static_mesh) else {"bounds": bounds}
    return {"bounds": bounds}


def _has_mesh(part: unreal.MeshComponent) -> bool:
    if isinstance(part, unreal.StaticMeshComponent):
        return part.static_mesh is not None
    return unreal.SystemLibrary.get_component_bounds(part)[2] > 0


def _is_plain(part: unreal.MeshComponent) -> bool:
    """Whether it shows a static mesh once, and unbent."""
    others = (unreal.InstancedStaticMeshComponent, unreal.SplineMeshComponent)
    return isinstance(part, unreal.StaticMeshComponent) and not isinstance(part, others)


def _corners(part: unreal.MeshComponent) -> list[unreal.Vector]:
    """In the world. Only a plain mesh has a box that turns with it."""
    if isinstance(part, unreal.StaticMeshComponent) and _is_plain(part):
        (low, high), frame = part.get_local_bounds(), part.get_world_transform()
    else:
        centre, extent, _ = unreal.SystemLibrary.get_component_bounds(part)
        (low, high), frame = ends(centre, extent), unreal.Transform()
    corners = itertools.product((low.x, high.x), (low.y, high.y), (low.z, high.z))
    return [frame.transform_location(unreal.Vector(x, y, z)) for x, y, z in corners]


def _relative(part: unreal.SceneComponent) -> dict[str, list[float]]:
    return placement(*(value.read(part) for value in values.RELATIVE_TRANSFORM))


def path_of(asset: unreal.Object | None) -> str:
    return "" if asset is None else asset.get_path_name()
