"""How each kind of actor is drawn. A level has no bounds, so sizes are guesses from its names."""

import re
from dataclasses import dataclass
from functools import lru_cache

from planner.scene.actors import Actor, asset_name


@dataclass(frozen=True, slots=True)
class Glyph:
    """SVG paths in a box from -50 to 50. In `top`, the actor faces up."""

    tone: str
    top: str
    side: str
    size: tuple[int, int, int] | None = None
    """Centimetres along X, Y and Z at scale 1. A symbol has none: it ignores the zoom."""
    lift: float = 0.5
    """How far the middle is above the pivot, in heights."""
    turns: bool = True


def _circle(radius: int, y: int = 0) -> str:
    arc = f"a{radius} {radius} 0 1 1"
    return f"M{-radius} {y}{arc} {2 * radius} 0{arc} {-2 * radius} 0Z"


_BOX = "M-50-50H50V50H-50Z"
_DISC = _circle(50)
_CRATE = _BOX + "M-50-50L50 50M50-50L-50 50"
_ROCK = "M-18-50L28-42L50-4L34 40L-12 50L-50 18L-44-24ZM-18-50L-4-6M50-4L-4-6M-4-6L-12 50"
_CROWN = (
    "M0-44A18 18 0 0 1 31-31A18 18 0 0 1 44 0A18 18 0 0 1 31 31A18 18 0 0 1 0 44"
    "A18 18 0 0 1-31 31A18 18 0 0 1-44 0A18 18 0 0 1-31-31A18 18 0 0 1 0-44Z"
)
_NEEDLES = (
    "M0-50L12-30L35-35L30-12L50 0L30 12L35 35L12 30L0 50L-12 30L-35 35L-30 12L-50 0"
    "L-30-12L-35-35L-12-30Z"
)
_LEGS = "M-50-50H50V-25H-50ZM-38-25V50M38-25V50"
_BULB = _circle(22) + (
    "M0-36V-50M0 36V50M36 0H50M-36 0H-50M26-26L36-36M-26 26L-36 36M26 26L36 36M-26-26L-36-36"
)
_BEAM = "M0 40L-36-34Q0-58 36-34ZM0 40V-20"
_SUN = _circle(24, 18) + "M0-6V-56M-14-40L0-56L14-40M-36 18H-48M36 18H48M0 52V60"
_CAMERA = "M-22-10H22V44H-22ZM0-10L-26-44H26Z"
_START = "M0-48L38 42L0 20L-38 42Z"
_SKY = "M-42 22A42 42 0 0 1 42 22Z"
_FOG = "M-42-24H30M-30 0H42M-42 24H30"
_POINT = "M0-38L38 0L0 38L-38 0Z"
_FRAME = "M-40-16V-40H-16M16-40H40V-16M40 16V40H16M-16 40H-40V16"

GLYPHS = {
    "floor": Glyph("ground", _BOX, _BOX, (100, 100, 10), lift=-0.5),
    "wall": Glyph("built", _BOX, _BOX, (400, 30, 200)),
    "fence": Glyph("built", _BOX, "M-50 50V-50M0 50V-50M50 50V-50M-50-25H50", (300, 14, 100)),
    "door": Glyph("prop", _BOX, _BOX + "M22 0H32", (24, 110, 210)),
    "pillar": Glyph("built", _DISC, _BOX, (90, 90, 200)),
    "statue": Glyph("built", _BOX + _circle(28), _circle(18, -32) + _START, (110, 110, 200)),
    "crate": Glyph("prop", _CRATE, _CRATE, (100, 100, 100)),
    "barrel": Glyph("prop", _DISC + _circle(28), _BOX + "M-50-20H50M-50 20H50", (80, 80, 100)),
    "bench": Glyph("prop", _BOX + "M-50 20H50", _LEGS, (55, 140, 50)),
    "table": Glyph("prop", _BOX, _LEGS, (90, 130, 80)),
    "stall": Glyph(
        "prop",
        _BOX + "M-25-50V50M0-50V50M25-50V50",
        "M-50-20L-36-50H36L50-20ZM-42-20V50M42-20V50M-42 18H42V50H-42Z",
        (180, 260, 240),
    ),
    "lamp": Glyph("light", _DISC + _circle(14), "M-50-50H50V-36H-50ZM0-36V50", (60, 60, 340)),
    "rock": Glyph("built", _ROCK, "M-50 50L-38-14L-6-50L34-28L50 50Z", (130, 130, 80)),
    "tree": Glyph("plant", _CROWN + _circle(4), _circle(38, -12) + "M0 26V50", (240, 240, 300)),
    "pine": Glyph("plant", _NEEDLES + _circle(4), "M0-50L44 34H-44ZM0 34V50", (220, 220, 400)),
    "cube": Glyph("prop", _BOX, _BOX, (100, 100, 100), lift=0),
    "sphere": Glyph("prop", _DISC, _DISC, (100, 100, 100), lift=0),
    "cylinder": Glyph("prop", _DISC, _BOX, (100, 100, 100), lift=0),
    "cone": Glyph("prop", _DISC + _circle(4), "M0-50L50 50H-50Z", (100, 100, 100), lift=0),
    "mesh": Glyph("prop", _BOX + "M0-50V-20", _BOX, (100, 100, 100)),
    "trigger": Glyph("volume", _BOX, _BOX, (100, 100, 100), lift=0),
    "bulb": Glyph("light", _BULB, _BULB, turns=False),
    "beam": Glyph("light", _BEAM, _BULB),
    "sun": Glyph("light", _SUN, _BULB),
    "camera": Glyph("play", _CAMERA, "M-42-24H18V24H-42ZM18 0L44-22V22Z"),
    "start": Glyph("play", _START, "M-20 46V-46L36-22L-20 2"),
    "sky": Glyph("air", _SKY, _SKY, turns=False),
    "fog": Glyph("air", _FOG, _FOG, turns=False),
    "effect": Glyph("air", _FRAME, _FRAME, turns=False),
    "point": Glyph("play", _POINT, _POINT, turns=False),
}

_BY_CLASS = {
    "PointLight": "bulb",
    "SpotLight": "beam",
    "RectLight": "beam",
    "DirectionalLight": "sun",
    "SkyLight": "sky",
    "SkyAtmosphere": "sky",
    "ExponentialHeightFog": "fog",
    "PostProcessVolume": "effect",
    "CameraActor": "camera",
    "CineCameraActor": "camera",
    "PlayerStart": "start",
    "TriggerBox": "trigger",
    "TriggerCapsule": "trigger",
    "TriggerSphere": "trigger",
    "TriggerVolume": "trigger",
    "BlockingVolume": "trigger",
}

# The last known word of a name decides: SM_Tree_Pine is a pine, and SM_FloorLamp a lamp.
_BY_WORD = {word: word for word, glyph in GLYPHS.items() if glyph.size} | {
    "ground": "floor",
    "plane": "floor",
    "terrain": "floor",
    "column": "pillar",
    "box": "crate",
    "boulder": "rock",
    "bush": "tree",
    "desk": "table",
    "lantern": "lamp",
}
del _BY_WORD["mesh"]
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def glyph_of(actor: Actor) -> str:
    """The key in GLYPHS that suits the actor's class, or else its mesh, or else its label."""
    actor_class = actor.actor_class or ""
    if actor_class in _BY_CLASS:
        return _BY_CLASS[actor_class]
    if mesh := next((part.mesh for part in actor.components or () if part.mesh), None):
        return _named(asset_name(mesh)) or "mesh"
    if "Mesh" in actor_class:
        return _named(actor.title) or "mesh"
    return "point"


@lru_cache(maxsize=1024)
def _named(name: str) -> str | None:
    words = (word.lower() for word in reversed(_WORD.findall(name)))
    return next((_BY_WORD[word] for word in words if word in _BY_WORD), None)
