"""Reads a prompt into the keywords that the other two tools paint from."""

import re
import zlib
from dataclasses import dataclass

from orchestration.composer.catalogue.tools import Values

Colours = tuple[str, ...]


@dataclass(frozen=True)
class Look:
    cues: str  # words that ask for it
    keywords: tuple[str, ...]
    soil: Colours  # dark, middle, light
    cover: Colours  # the same, of the moss or snow on the soil
    leaves: Colours
    leaf_count: int
    fern_count: int
    needle_count: int


_EARTH = ("#17100a", "#3a2a1a", "#675034")
_MOSS = ("#1c2c0f", "#43601d", "#8aa53c")
_DEAD = ("#7b5a2e", "#94703a", "#5f4324", "#a5803f", "#6f6a2c")
_FALLEN = ("#b5541c", "#cf8526", "#8f3518", "#d9a93a", "#7b4a22")
# The first whose cue appears is used, and the last if none does.
LOOKS = (
    Look(
        "winter snow snowy frost frozen",
        ("winter", "snow", "needles", "twigs"),
        _EARTH, ("#8797ad", "#cfd9e6", "#fbfdff"), _DEAD, 40, 0, 500,
    ),
    Look(
        "autumn autumnal fall",
        ("autumn", "fallen leaves", "moss", "twigs"),
        _EARTH, ("#26290f", "#55581f", "#97913c"), _FALLEN, 520, 0, 200,
    ),
    Look(
        "pine pines conifer spruce fir taiga",
        ("pine", "needles", "moss", "stones"),
        _EARTH, ("#15260f", "#33521f", "#6f9440"), _DEAD, 15, 2, 3500,
    ),
    Look(
        "summer",
        ("summer", "moss", "ferns", "leaf litter"),
        _EARTH, _MOSS, _DEAD, 190, 7, 700,
    ),
)  # fmt: skip


def look_of(text: object) -> Look:
    """`text` may be a prompt, or a list of keywords from any concept tool."""
    words = set(re.findall(r"[a-z]+", str(text).lower()))
    return next((look for look in LOOKS if words.intersection(look.cues.split())), LOOKS[-1])


def seed_of(inputs: Values) -> int:
    """The `seed` if it is a small whole number, else one derived from it or from the prompt."""
    seed = inputs.get("seed")
    text = str(inputs.get("prompt") or "" if seed is None else seed).strip()
    if re.fullmatch(r"[0-9]{1,10}", text):
        return int(text)
    return zlib.crc32(text.casefold().encode("utf-8", "replace"))


def run(inputs: Values) -> Values:
    keywords = ["forest floor", *look_of(inputs.get("prompt")).keywords]
    return {"keywords": keywords, "seed": seed_of(inputs)}
