"""Builds a world from a level file, and reads one back without any of the plugin's code."""

import uuid

from . import _actors, _components
from ._objects import Blueprint, Class, Level, Material, Package, StaticMesh, World
from ._state import state
from ._values import Color, Guid, Name, Rotator, Vector

_DEFAULT_MATERIAL = "/Engine/EngineMaterials/WorldGridMaterial.WorldGridMaterial"
_SHAPE_MATERIAL = "/Engine/BasicShapes/BasicShapeMaterial.BasicShapeMaterial"
_SHAPES = ("Cube", "Sphere", "Cylinder", "Cone", "Plane")
_SETTINGS = {"intensity": "intensity", "density": "fog_density"}


def load(level):
    for actor in state.actors:
        actor._alive = False
    state.present, state.selection, state.undo_stack = set(), [], []
    state.world = _world(level["mapName"])
    for name, kind in vars(_actors).items():
        if isinstance(kind, type) and issubclass(kind, _actors.Actor):
            _actor_class(name)
    for name in level.get("actorClasses", ()):
        _actor_class(name)
    shapes = [f"/Engine/BasicShapes/{shape}.{shape}" for shape in _SHAPES]
    for path in [*level.get("meshPaths", ()), *shapes]:
        add_asset(path, StaticMesh)
    for path in [*level.get("materialPaths", ()), _SHAPE_MATERIAL]:
        add_asset(path, Material)
    for actor in level["actors"]:
        # A map holds its actors' GUIDs, so they are the same each time that it is opened.
        saved = uuid.uuid5(uuid.NAMESPACE_URL, f"{level['mapName']}/{actor['name']}")
        add_actor(actor)._guid = Guid._of(saved)


def _world(name):
    world = World(Package(name=f"/Game/Maps/{name}"), name)
    world._level, world._used_names, world._numbers = Level(world, "PersistentLevel"), set(), {}
    return world


def add_asset(path, kind):
    if not path:
        return None
    if path.casefold() not in state.assets:
        package, _, name = path.partition(".")
        asset = state.assets[path.casefold()] = kind(Package(name=package), name)
        if kind is StaticMesh:
            asset._materials = (add_asset(_DEFAULT_MATERIAL, Material),)
    return state.assets[path.casefold()]


def _actor_class(name):
    """A class that the engine lacks is a Blueprint in /Game/Blueprints."""
    if hasattr(_actors, name):
        found = Class._of(getattr(_actors, name))
    else:
        stem = name.removesuffix("_C")
        blueprint = add_asset(f"/Game/Blueprints/{stem}.{stem}", Blueprint)
        if not hasattr(blueprint, "_generated"):
            blueprint._generated = Class(blueprint._outer, name)
            blueprint._generated._type = _actors.Actor
        found = blueprint._generated
    return state.classes.setdefault(found._path.casefold(), found)


def add_actor(entry, sublevel=None):
    listed = entry.get("components", ())
    kinds = {part["name"]: getattr(_components, part["class"]) for part in listed}
    level = sublevel and _world(sublevel)._level
    actor = _actors.add(_actor_class(entry["class"]), entry["name"], kinds, level)
    if sublevel:
        actor._instance_guid = Guid._of(uuid.uuid4())
    actor._set("actor_label", entry.get("label", entry["name"]))
    actor._set("tags", entry.get("tags", []))
    actor._set("folder_path", Name(entry.get("folder", "")))
    for index, part in enumerate(listed):
        _fill(actor._components[index], part)
    place(actor._root, entry)
    for part in actor._components:
        for key, name in _SETTINGS.items():
            if key in entry and name in part._values:
                part._set(name, float(entry[key]))
        if "color" in entry and "light_color" in part._values:
            red, green, blue = bytes.fromhex(entry["color"][1:])
            part._set("light_color", Color(r=red, g=green, b=blue, a=255))
    if "exposureCompensation" in entry:
        settings = actor._get("settings")
        settings.override_auto_exposure_bias = True
        settings.auto_exposure_bias = entry["exposureCompensation"]
        actor._set("settings", settings)
    return actor


def _fill(component, entry):
    component._set("visible", entry.get("visible", True))
    place(component, entry.get("relative", {}))
    if mesh := add_asset(entry.get("mesh"), StaticMesh):
        materials = [add_asset(path, Material) for path in entry.get("materials", ())]
        mesh._materials += mesh._materials[:1] * (len(materials) - len(mesh._materials))
        component._set("static_mesh", mesh)
        component._set("override_materials", materials)


def place(component, entry):
    if "location" in entry:
        component._set("relative_location", Vector(*entry["location"]))
    if "rotation" in entry:
        pitch, yaw, roll = entry["rotation"]
        component._set("relative_rotation", Rotator(pitch=pitch, yaw=yaw, roll=roll))
    if "scale" in entry:
        component._set("relative_scale3d", Vector(*entry["scale"]))


def dump(actor):
    folder = actor._get("folder_path")
    entry = {
        "name": actor._name,
        "label": actor._get("actor_label"),
        "class": actor._class._name,
        **_placement(actor._root),
        "tags": [str(tag) for tag in actor._get("tags")],
        "folder": "" if folder.is_none() else str(folder),
        "components": [_dump_component(part) for part in actor._components],
    }
    for part in actor._components:
        values = part._values
        entry |= {key: _clean(values[name]) for key, name in _SETTINGS.items() if name in values}
        color = values.get("light_color")
        if color and (color.r, color.g, color.b) != (255, 255, 255):
            entry["color"] = f"#{color.r:02X}{color.g:02X}{color.b:02X}"
    if settings := actor._values.get("settings"):
        bias = settings.auto_exposure_bias if settings.override_auto_exposure_bias else 1
        entry["exposureCompensation"] = _clean(bias)
    return entry


def _dump_component(component):
    entry = {"name": component._name, "class": type(component).__name__}
    if isinstance(component, _components.StaticMeshComponent):
        mesh = component._get("static_mesh")
        entry["mesh"] = mesh._path if mesh else ""
        entry["materials"] = [material._path for material in component._materials()]
        entry["visible"] = component._get("visible")
    placement = _placement(component)
    at_rest = {"location": [0, 0, 0], "rotation": [0, 0, 0], "scale": [1, 1, 1]}
    if component is not component._outer._root and placement != at_rest:
        entry["relative"] = placement
    return entry


def _placement(component):
    rotation = component._get("relative_rotation")
    values = {
        "location": component._get("relative_location").to_tuple(),
        "rotation": (rotation.pitch, rotation.yaw, rotation.roll),
        "scale": component._get("relative_scale3d").to_tuple(),
    }
    return {key: [_clean(number) for number in numbers] for key, numbers in values.items()}


def _clean(number):
    return round(number, 3) + 0.0
