"""What sets one face apart from another: colours, hair and headwear.

The choices are lists and not free colours, so that the brows, eyes and mouth always stand out.
"""

from collections.abc import Mapping
from enum import StrEnum
from hashlib import blake2b
from typing import NamedTuple


class Skin(StrEnum):
    PORCELAIN = "porcelain"
    PEACH = "peach"
    SAND = "sand"
    BRONZE = "bronze"
    UMBER = "umber"
    MOSS = "moss"
    FROST = "frost"


class HairColour(StrEnum):
    BROWN = "brown"
    BLACK = "black"
    BLOND = "blond"
    RED = "red"
    GREY = "grey"
    VIOLET = "violet"


class Hair(StrEnum):
    QUIFF = "quiff"
    CROPPED = "cropped"
    LONG = "long"
    BUNS = "buns"
    CURLY = "curly"
    BALD = "bald"


class Headwear(StrEnum):
    NONE = "none"
    HEADSET = "headset"
    HELMET = "helmet"
    CAP = "cap"
    HOOD = "hood"
    CIRCLET = "circlet"


class Accent(StrEnum):
    BLUE = "blue"
    GREEN = "green"
    CRIMSON = "crimson"
    GOLD = "gold"
    STEEL = "steel"


class Look(NamedTuple):
    """The defaults are the assistant: a stage manager, in a headset."""

    skin: Skin = Skin.PEACH
    hair_colour: HairColour = HairColour.BROWN
    hair: Hair = Hair.QUIFF
    headwear: Headwear = Headwear.HEADSET
    accent: Accent = Accent.BLUE


CHOICES: Mapping[str, type[StrEnum]] = {name: type(part) for name, part in Look()._asdict().items()}
INK = "#2A1C22"
# The skin, and its blush.
SKINS = {
    Skin.PORCELAIN: ("#FFE9DC", "#FFC4B8"),
    Skin.PEACH: ("#FFD8B0", "#FFB59E"),
    Skin.SAND: ("#E9BE8C", "#E39F7C"),
    Skin.BRONZE: ("#D09A66", "#C67F5C"),
    Skin.UMBER: ("#B57B52", "#A8654A"),
    Skin.MOSS: ("#B2D08E", "#98BC74"),
    Skin.FROST: ("#C5DCF0", "#B4BDEB"),
}
HAIR_COLOURS = {
    HairColour.BROWN: "#7A4A35",
    HairColour.BLACK: "#453F4D",
    HairColour.BLOND: "#E0AE45",
    HairColour.RED: "#BF4F28",
    HairColour.GREY: "#A9ABB3",
    HairColour.VIOLET: "#8259B8",
}
# The headwear, and its trim.
ACCENTS = {
    Accent.BLUE: ("#8B9CFF", "#4257D6"),
    Accent.GREEN: ("#5FA872", "#357049"),
    Accent.CRIMSON: ("#D05560", "#922F3D"),
    Accent.GOLD: ("#EDC252", "#B5832A"),
    Accent.STEEL: ("#A5B0BE", "#66727F"),
}
_NEVER_DERIVED = (Headwear.HEADSET, Skin.MOSS, Skin.FROST)


def look_of(avatar_id: str, chosen: Mapping[str, str] | None = None) -> Look:
    """What was not chosen is derived from the id."""
    parts = Look()._asdict()
    for name, kind in CHOICES.items():
        if chosen and name in chosen:
            parts[name] = kind(chosen[name])
        elif avatar_id != "default":
            options = [option for option in kind if option not in _NEVER_DERIVED]
            digest = blake2b(ascii((avatar_id, name)).encode(), digest_size=4).digest()
            parts[name] = options[int.from_bytes(digest) % len(options)]
    return Look(**parts)
