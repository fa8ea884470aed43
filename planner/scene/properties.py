"""The properties that Callboard knows. To add one, add its row.

A Blueprint's own variables need no row: an actor lists them by name, beside these.
"""

import math
import re
from dataclasses import dataclass
from typing import Literal

from planner.scene.actors import LIGHT_CLASSES, WHITE, Actor, Value
from planner.scene.level import CannotApply
from planner.scene.vectors import show

LightUnit = Literal["candelas", "lumens", "lux", "unitless", "ev"]

_MESHES = frozenset({"StaticMeshActor", "SkeletalMeshActor"})
_LAMPS = frozenset({"PointLight", "SpotLight", "RectLight"})
_CAMERAS = frozenset({"CameraActor", "CineCameraActor"})
_FOG = frozenset({"ExponentialHeightFog"})
_UNITLESS_IN_A_CANDELA = 625


@dataclass(frozen=True)
class Property:
    name: str
    words: tuple[str, ...]
    """What people call it. Plans use the first."""
    unreal: tuple[str, ...]
    """Where it lives, as Class.property. An actor has it in each of these that it holds."""
    classes: frozenset[str]
    """The engine's classes that have it. Other actors have it if they say so."""
    default: Value
    """What a new actor has. It also gives the type."""
    choices: tuple[str, ...] = ()
    bounds: tuple[float, float] = (0, math.inf)
    risk: Literal["low", "medium", "high"] = "low"
    field: str | None = None
    """The field of an actor that holds it, if that is not `properties`."""


_ROWS = (
    Property(
        "mobility",
        ("mobility",),
        ("SceneComponent.mobility",),
        _MESHES | LIGHT_CLASSES,
        "Static",
        choices=("Static", "Stationary", "Movable"),
    ),
    Property(
        "collision",
        ("collision", "collision preset", "collision profile"),
        ("MeshComponent.collision_profile_name",),
        _MESHES,
        "BlockAll",
        choices=(
            "NoCollision",
            "BlockAll",
            "OverlapAll",
            "BlockAllDynamic",
            "OverlapAllDynamic",
            "PhysicsActor",
        ),
        risk="medium",
    ),
    Property(
        "castShadow",
        ("shadow casting", "shadows", "shadow", "cast shadow", "cast shadows"),
        ("MeshComponent.cast_shadow", "LightComponentBase.cast_shadows"),
        _MESHES | LIGHT_CLASSES,
        True,
    ),
    Property("hiddenInGame", ("hidden in game",), ("Actor.hidden",), _MESHES, False),
    Property(
        "simulatePhysics",
        ("physics", "physics simulation", "simulate physics"),
        ("MeshComponent.body_instance.simulate_physics",),
        _MESHES,
        False,
        risk="medium",
    ),
    Property(
        "attenuationRadius",
        ("attenuation radius", "attenuation", "radius", "range", "reach"),
        ("LocalLightComponent.attenuation_radius",),
        _LAMPS,
        1000,
        bounds=(0, 1_000_000),
    ),
    Property(
        "temperature",
        ("colour temperature", "color temperature", "temperature"),
        ("LightComponent.temperature",),
        _LAMPS | {"DirectionalLight"},
        6500,
        bounds=(1000, 15_000),
    ),
    Property(
        "intensityUnits",
        ("intensity units", "units"),
        ("LocalLightComponent.intensity_units",),
        _LAMPS,
        "Candelas",
        choices=("Unitless", "Candelas", "Lumens", "EV", "Nits"),
    ),
    Property(
        "outerConeAngle",
        ("outer cone angle", "outer cone", "cone angle", "cone"),
        ("SpotLightComponent.outer_cone_angle",),
        frozenset({"SpotLight"}),
        44,
        bounds=(1, 89),
    ),
    Property(
        "volumetricFog",
        ("volumetric fog",),
        ("ExponentialHeightFogComponent.enable_volumetric_fog",),
        _FOG,
        False,
    ),
    Property(
        "fieldOfView",
        ("field of view", "fov"),
        ("CameraComponent.field_of_view",),
        _CAMERAS,
        90,
        bounds=(1, 170),
    ),
    Property("intensity", ("intensity", "brightness"), (), LIGHT_CLASSES, 8, field="intensity"),
    Property("color", ("colour", "color"), (), LIGHT_CLASSES, WHITE, field="color"),
    Property("density", ("fog density", "density"), (), _FOG, 0.02, bounds=(0, 5), field="density"),
    Property(
        "exposureCompensation",
        ("exposure", "exposure compensation"),
        (),
        frozenset({"PostProcessVolume"}),
        1,
        bounds=(-15, 15),
        field="exposure_compensation",
    ),
)
PROPERTIES = {row.name: row for row in _ROWS}


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


_BY_WORD = {_plain(word): row for row in _ROWS for word in (*row.words, row.name)}


def defaults(actor_class: str) -> dict[str, Value] | None:
    """The properties of a new actor."""
    values = {r.name: r.default for r in _ROWS if actor_class in r.classes and not r.field}
    return values | {"mobility": "Stationary"} if actor_class in LIGHT_CLASSES else values or None


def name_on(actor: Actor, wanted: str) -> str | None:
    """The actor's name for a property or a variable, however it is spelt. None if it lacks it."""
    if own := next(
        (name for name in actor.properties or () if _plain(name) == _plain(wanted)), None
    ):
        return own
    row = _BY_WORD.get(_plain(wanted))
    return row.name if row and value_of(actor, row.name) is not None else None


def value_of(actor: Actor, name: str) -> Value | None:
    """A level file may leave out what an actor of its class has by default."""
    row = PROPERTIES.get(name)
    if row and row.field == "color":
        return None if actor.intensity is None else actor.color or WHITE
    if row and row.field:
        value: Value | None = getattr(actor, row.field)
        return value
    if actor.properties and name in actor.properties:
        return actor.properties[name]
    return (defaults(actor.actor_class or "") or {}).get(name) if actor.whole else None


def words_for(name: str) -> str:
    row = PROPERTIES.get(name) or _BY_WORD.get(_plain(name))
    return row.words[0] if row else name


def shown(value: Value) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return value if isinstance(value, str) else show(value)


def checked(actor: Actor, name: str, value: Value) -> Value:
    """The value as the property holds it. Raises CannotApply if it is of another kind."""
    row, now, words = PROPERTIES.get(name), value_of(actor, name), words_for(name)
    if now is None:
        raise CannotApply(f"{actor.title} has no {words}.")
    if row and row.choices:
        if choice := next((c for c in row.choices if _plain(c) == _plain(str(value))), None):
            return choice
        raise CannotApply(f"The {words} is one of {', '.join(row.choices)}.")
    if (kind := _kind(row.default if row else now)) != _kind(value):
        raise CannotApply(f"The {words} of {actor.title} is {kind}.")
    if row and kind == "a number" and not row.bounds[0] <= float(value) <= row.bounds[1]:
        low, high = row.bounds
        limits = (
            f"at least {show(low)}" if high == math.inf else f"from {show(low)} to {show(high)}"
        )
        raise CannotApply(f"The {words} must be {limits}, not {shown(value)}.")
    return value


def _kind(value: Value) -> str:
    return (
        "on or off" if isinstance(value, bool) else "text" if isinstance(value, str) else "a number"
    )


def in_own_units(actor: Actor, amount: float, unit: LightUnit) -> float:
    """An intensity, converted to the units that this light is set in."""
    is_sun = actor.actor_class == "DirectionalLight"
    if is_sun and unit == "lux":
        return amount
    own = str(value_of(actor, "intensityUnits") or "").casefold()
    if is_sun or unit == "lux" or own not in ("candelas", "lumens", "unitless", "ev"):
        takes = (
            "lux" if is_sun else "candelas or lumens" if own and own != "nits" else "a bare number"
        )
        raise CannotApply(
            f"{actor.title} is not measured in {unit}. Give its intensity in {takes}."
        )
    per_candela = {"candelas": 1, "lumens": _solid_angle(actor), "unitless": _UNITLESS_IN_A_CANDELA}
    candelas = 2.0**amount if unit == "ev" else amount / per_candela[unit]
    if own != "ev":
        return candelas * per_candela[own]
    if candelas < 1:
        raise CannotApply(f"That is below 0 EV, the least that {actor.title} can be set to here.")
    return math.log2(candelas)


def _solid_angle(light: Actor) -> float:
    if cone := value_of(light, "outerConeAngle"):
        return math.tau * (1 - math.cos(math.radians(float(cone))))
    return math.pi if light.actor_class == "RectLight" else 4 * math.pi
