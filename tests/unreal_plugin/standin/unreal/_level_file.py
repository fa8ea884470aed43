"""Builds a world from a level file, and reads one back without any of the plugin's code."""

import enum
import uuid

from . import _actors, _components
from ._components import _RELATIVE
from ._objects import Blueprint, Class, Level, Material, Package, StaticMesh, World
from ._state import state
from ._values import Box, Color, Guid, Name, Rotator, Transform, Vector

_DEFAULT_MATERIAL = "/Engine/EngineMaterials/WorldGridMaterial.WorldGridMaterial"
_SHAPE_MATERIAL = "/Engine/BasicShapes/BasicShapeMaterial.BasicShapeMaterial"
_SHAPES = ("Cube", "Sphere", "Cylinder", "Cone", "Plane")
_SETTINGS = {"intensity": "intensity", "density": "fog_density"}
# Where each property is kept. This is written out, so that it checks the table that the plugin has.
_PROPERTIES = {
    "mobility": ("mobility",),
    "collision": ("_collision",),
    "castShadow": ("cast_shadow", "cast_shadows"),
    "hiddenInGame": ("hidden",),
    "simulatePhysics": ("_simulate_physics",),
    "attenuationRadius": ("attenuation_radius",),
    "temperature": ("temperature",),
    "intensityUnits": ("intensity_units",),
    "outerConeAngle": ("outer_cone_angle",),
    "volumetricFog": ("enable_volumetric_fog",),
    "fieldOfView": ("field_of_view",),
}


def load(level, folder):
    for actor in state.actors:
        actor._alive = False
    state.present, state.selection, state.undo_stack = set(), [], []
    state.world = _world(level["mapName"], folder)
    state.current_level, state.camera = state.world._level, (Vector(), Rotator(pitch=-30))
    state.world._levels = {level["mapName"]: state.world._level}
    add_asset(state.world._path, World)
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
    for path, bounds in level.get("meshBounds", {}).items():
        add_asset(path, StaticMesh)._box = Box(Vector(*bounds["min"]), Vector(*bounds["max"]))
    _populate(level)


def _populate(level):
    made = {}
    for actor in level["actors"]:
        # A map holds its actors' GUIDs, so they are the same each time that it is opened.
        saved = uuid.uuid5(uuid.NAMESPACE_URL, f"{level['mapName']}/{actor['name']}")
        made[actor["name"]] = add_actor(actor)
        made[actor["name"]]._guid = Guid._of(saved)
    for actor in level["actors"]:
        if "parent" in actor:
            made[actor["name"]]._hang_from(made[actor["parent"]])


def _world(name, folder="/Game/Maps"):
    world = World(Package(name=f"{folder}/{name}"), name)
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
    level = sublevel and state.world._levels.setdefault(sublevel, _world(sublevel)._level)
    actor = _actors.add(_actor_class(entry["class"]), entry["name"], kinds, level)
    if sublevel:
        actor._instance_guid = Guid._of(uuid.uuid4())
    actor._set("actor_label", entry.get("label", entry["name"]))
    actor._set("tags", entry.get("tags", []))
    actor._set("folder_path", Name(entry.get("folder", "")))
    for index, part in enumerate(listed):
        _fill(actor._components[index], part)
    place(actor._root, entry)
    for name, value in entry.get("properties", {}).items():
        _give(actor, name, value)
    for part in actor._components:
        for key, name in _SETTINGS.items():
            if key in entry and name in part._values:
                part._set(name, float(entry[key]))
        if "color" in entry and "light_color" in part._values:
            red, green, blue = bytes.fromhex(entry["color"][1:])
            part._set("light_color", Color(r=red, g=green, b=blue, a=255))
    if actor._class._name.endswith("_C") and not actor._class._parts:
        actor._class._parts = [(p._name, type(p), dict(p._values)) for p in actor._components]
    if "exposureCompensation" in entry:
        settings = actor._get("settings")
        settings.override_auto_exposure_bias = True
        settings.auto_exposure_bias = entry["exposureCompensation"]
        actor._set("settings", settings)
    return actor


def _holders(actor, name):
    """Each object that keeps a property, with its name for it."""
    parts = [actor._root] if name == "mobility" else actor._components
    others = (
        _components.CapsuleComponent,
        _components.BrushComponent,
        _components.LandscapeComponent,
    )
    holders = [actor, *(part for part in parts if name == "mobility" or type(part) not in others)]
    return [(h, key) for h in holders for key in _PROPERTIES.get(name, [name]) if key in h._values]


def _give(actor, name, value):
    if name not in _PROPERTIES:
        actor._class._variables = {name: value} | actor._class._variables
        actor._set(name, value)
    for holder, key in _holders(actor, name):
        kind = type(holder._get(key))
        holder._set(key, kind[value.upper()] if issubclass(kind, enum.Enum) else kind(value))
        if name == "mobility":
            for part in actor._components:
                part._set(key, holder._get(key))
        if name == "temperature":
            holder._set("use_temperature", value != 6500)


def _properties(actor):
    variables = [name for name in actor._class._variables if name not in actor._class._class_only]
    found = {}
    for name in (*_PROPERTIES, *variables):
        for holder, key in _holders(actor, name)[:1]:
            value = holder._get(key)
            if isinstance(value, enum.Enum):
                value = value.name if value.name == "EV" else value.name.title()
            elif name == "temperature" and not holder._get("use_temperature"):
                value = 6500
            plain = {float: _clean, Name: str}.get(type(value), lambda same: same)
            found[name] = plain(value)
    return found


def _own_bounds(actor):
    """For an actor of several meshes."""
    meshes = [part for part in actor._components if part._values.get("static_mesh")]
    if not meshes or meshes == [actor._root]:
        return {}
    frames = ((m._get("static_mesh")._box, Transform(*map(m._get, _RELATIVE))) for m in meshes)
    box = Box._around(frame.transform_location(c) for own, frame in frames for c in own._corners())
    corners = {key: [round(n, 2) for n in corner.to_tuple()] for key, corner in vars(box).items()}
    return {"bounds": corners}


def _fill(component, entry):
    component._set("visible", entry.get("visible", True))
    place(component, entry.get("relative", {}))
    if mesh := add_asset(entry.get("mesh"), StaticMesh):
        materials = [add_asset(path, Material) for path in entry.get("materials", ())]
        mesh._materials += mesh._materials[:1] * (len(materials) - len(mesh._materials))
        component._set("static_mesh", mesh)
        component._set("override_materials", materials)


def place(component, entry):
    """Relative to whatever it hangs from."""
    if "location" in entry:
        component._set("relative_location", Vector(*entry["location"]))
    if "rotation" in entry:
        pitch, yaw, roll = entry["rotation"]
        component._set("relative_rotation", Rotator(pitch=pitch, yaw=yaw, roll=roll))
    if "scale" in entry:
        component._set("relative_scale3d", Vector(*entry["scale"]))


def dump(actor):
    folder = actor._get("folder_path")
    listed = 1 if isinstance(actor, _actors.LandscapeProxy) else None
    entry = {
        "name": actor._name,
        "label": actor._get("actor_label"),
        "class": actor._class._name,
        **_placement(actor._root._world()),
        "tags": [str(tag) for tag in actor._get("tags")],
        "folder": "" if folder.is_none() else str(folder),
        "components": [_dump_component(part) for part in actor._components[:listed]],
        **({"parent": actor._parent._name} if actor._parent else {}),
        **_own_bounds(actor),
        "properties": _properties(actor),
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
        entry["materials"] = [material._path for material in component._materials()] or [""]
        entry["visible"] = component._get("visible")
    placement = _placement(Transform(*map(component._get, _RELATIVE)))
    at_rest = {"location": [0, 0, 0], "rotation": [0, 0, 0], "scale": [1, 1, 1]}
    if component is not component._outer._root and placement != at_rest:
        entry["relative"] = placement
    return entry


def _placement(transform):
    location, rotation, scale = transform.to_tuple()
    values = {
        "location": location.to_tuple(),
        "rotation": (rotation.pitch, rotation.yaw, rotation.roll),
        "scale": scale.to_tuple(),
    }
    return {key: [_clean(number) for number in numbers] for key, numbers in values.items()}


def _clean(number):
    return round(number, 3) + 0.0
