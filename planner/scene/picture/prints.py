"""Finished pictures: a labelled PNG for a model, and a small one for a page to letter."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache
from io import BytesIO

from PIL import Image, ImageDraw, ImageFont

from planner.scene.picture.camera import Camera
from planner.scene.picture.painting import Label, Painting
from planner.scene.picture.staging import Role, Stage
from planner.scene.vectors import heading, show, tidy

_FINER = 2
"""A picture is painted so many times too large and then reduced, which smooths its edges."""
_PAPER, _INK, _FAINT = (248, 249, 252, 255), (26, 30, 40, 255), (89, 97, 115, 255)
_MOST_LABELS = 45
_MOST_CARD_LABELS = 6
_VIEWS = {"top": "From above", "side": "From the side", "angle": "From an angle"}
_KEY: dict[Role, str] = {
    "new": "{count:,} new (green)",
    "changed": "{count:,} changed (blue; an outline and an arrow show from where)",
    "deleted": "{count:,} deleted (red)",
    "chosen": "{count:,} chosen (blue)",
}


@dataclass(frozen=True, slots=True)
class Print:
    png: bytes
    labels: tuple[Label, ...]
    caption: str
    ruler: str
    ruler_width: float


def labelled(stage: Stage, *, with_labels: bool = True) -> Print:
    camera = stage.camera
    fine = replace(
        camera,
        zoom=camera.zoom * _FINER,
        width=camera.width * _FINER,
        height=camera.height * _FINER,
    )
    painting = Painting(replace(stage, camera=fine), _FINER)
    paper = Image.new("RGBA", painting.image.size, _PAPER)
    image = Image.alpha_composite(paper, painting.image).convert("RGB").reduce(_FINER)
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(13)

    def write(x: float, y: float, text: str, anchor: str, ink: tuple[int, ...] = _INK) -> None:
        pen.text((x, y), text, ink, font, anchor, stroke_width=2, stroke_fill=_PAPER)

    labels = painting.labels(_MOST_LABELS * with_labels, 7 * _FINER)
    for label in labels:
        x, y = (value / _FINER for value in label.points_to)
        pen.line((x, y, label.x / _FINER, label.y / _FINER), _FAINT)
        pen.circle((x, y), 1.5, _INK)
    for label in labels:
        write(label.x / _FINER, label.y / _FINER, label.text, "mm")
    for x, text in _ticks(camera, across=True):
        pen.line((x, 0, x, 6), _FAINT)
        write(x, 8, text, "mt", _FAINT)
    for y, text in _ticks(camera, across=False):
        pen.line((0, y, 6, y), _FAINT)
        write(9, y, text, "lm", _FAINT)
    ruler, width = _ruler(camera)
    foot = camera.height - 12
    pen.line((12, foot - 5, 12, foot, 12 + width, foot, 12 + width, foot - 5), _INK, 2)
    write(20 + width, foot - 2, ruler, "lm")
    for name, x, y in _compass(camera):
        middle = (camera.width - 62, camera.height - 44)
        pen.line((middle, (middle[0] + 24 * x, middle[1] + 24 * y)), _INK, 2)
        write(middle[0] + 36 * x, middle[1] + 34 * y, name, "mm")
    return Print(_png(image), tuple(labels), _caption(stage, painting, labels), ruler, width)


@lru_cache(maxsize=64)
def small(stage: Stage, letter: float) -> Print:
    """On a clear background and with no words, so that it suits a page in any theme."""
    painting = Painting(stage, 1)
    labels = painting.labels(_MOST_CARD_LABELS, letter, for_a_page=True)
    return Print(_png(painting.image), tuple(labels), _VIEWS[stage.view], *_ruler(stage.camera))


def _png(image: Image.Image) -> bytes:
    file = BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def _round(most: float) -> float:
    power = 10.0 ** math.floor(math.log10(most))
    return next((power * step for step in (5, 2) if power * step <= most), power)


def _ruler(camera: Camera) -> tuple[str, float]:
    length = _round(camera.width / 5 / camera.zoom)
    return f"{length / 100:,.6g} m" if length >= 100 else f"{length:g} cm", length * camera.zoom


def _ticks(camera: Camera, *, across: bool) -> list[tuple[float, str]]:
    """World coordinates along an edge of the picture, if that edge runs along an axis."""
    way, middle = (camera.right, camera.middle[1]) if across else (camera.up, camera.middle[2])
    axis = next((n for n in range(3) if abs(way[n]) > 1 - 1e-9), None)
    if axis is None:
        return []
    size, step = camera.width if across else camera.height, _round(200 / camera.zoom)
    reach = (size / 2 - 45) / camera.zoom
    numbers = range(math.ceil((middle - reach) / step), math.floor((middle + reach) / step) + 1)
    return [
        (
            size / 2 + (n * step - middle) * camera.zoom * (1 if across else -1),
            f"{'XYZ'[axis]} {show(n * step * round(way[axis]))}",
        )
        for n in numbers
    ]


def _compass(camera: Camera) -> list[tuple[str, float, float]]:
    ways = ((f"+{name}", camera.right[n], -camera.up[n]) for n, name in enumerate("XYZ"))
    return [(name, x, y) for name, x, y in ways if math.hypot(x, y) > 0.3]


def _caption(stage: Stage, painting: Painting, labels: list[Label]) -> str:
    right = stage.camera.right
    way = heading(tidy(math.degrees(math.atan2(right[1], right[0])) - 90))
    roles = Counter(piece.role for piece in stage.pieces)
    key = ", ".join(text.format(count=roles[role]) for role, text in _KEY.items() if role in roles)
    sentences = (
        f"{_VIEWS[stage.view]}, facing {way}. Each actor is drawn as its box; a diamond has no"
        " known size.",
        key and f"{key}.",
        labels and f"{len(labels)} are labelled; where or area shows a part more closely.",
        painting.dots and f"{painting.dots:,} are only dots, since there are so many.",
        stage.left_out and f"{stage.left_out:,} stray far outside it: see check_level.",
    )
    return " ".join(each for each in sentences if isinstance(each, str) and each)
