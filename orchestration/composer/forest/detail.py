"""Scatters needles, stones, twigs, leaves and ferns over a ground texture.

Points are complex numbers, so multiplying by a direction turns and scales a shape.
"""

import cmath
import io
import itertools
import math
import random
from collections.abc import Callable, Sequence
from functools import partial

from PIL import Image, ImageChops, ImageColor, ImageDraw, ImageFilter

from orchestration.composer.catalogue.tools import Artefact, Values
from orchestration.composer.forest.concept import Colours, look_of, seed_of
from orchestration.composer.forest.tile import SIZE, noise, png, wrapped

_FINER = 2  # Pillow draws jagged edges, so shapes are drawn large and then reduced
_SPAN = SIZE * _FINER

Colour = tuple[int, ...]


class _Layer:
    """A clear sheet. What is drawn over one edge comes back at the other."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.image = Image.new("RGBA", (_SPAN, _SPAN))
        self._pen = ImageDraw.Draw(self.image)

    def fill(self, points: Sequence[complex], colour: Colour) -> None:
        xs, ys = [round(p.real) for p in points], [round(p.imag) for p in points]
        for across, down in itertools.product(_tiles(xs), _tiles(ys)):
            shifted = [(x - across, y - down) for x, y in zip(xs, ys, strict=True)]
            self._pen.polygon(shifted, colour)

    def stroke(self, start: complex, end: complex, width: float, colour: Colour) -> None:
        side = (end - start) / abs(end - start) * 0.5j * width
        self.fill([start + side, end + side, end - side, start - side], colour)

    def tint(self, colours: Colours) -> Colour:
        return _shade(ImageColor.getrgb(self.rng.choice(colours)), self.rng.uniform(0.7, 1.1))


def _tiles(places: list[int]) -> range:
    return range(min(places) // _SPAN * _SPAN, max(places) + 1, _SPAN)


def _shade(colour: Colour, light: float) -> Colour:
    return tuple(min(255, round(part * light)) for part in colour)


def _needle(layer: _Layer, at: complex, way: complex) -> None:
    colour = layer.tint(("#8a6438", "#a67c45", "#5c4026"))
    layer.stroke(at, at + way * layer.rng.uniform(16, 36), 0.8, colour)


def _stone(layer: _Layer, at: complex, way: complex) -> None:
    size, colour = 4 + 15 * layer.rng.random() ** 3, layer.tint(("#6f6c62", "#7a7060"))
    corners = [cmath.rect(layer.rng.uniform(0.8, 1.1), n * math.tau / 9) for n in range(9)]
    outline = [complex(corner.real * 1.3, corner.imag) * way * size for corner in corners]
    for ring in range(6):
        centre = at - (1 + 1j) * size * ring * 0.05
        points = [centre + point * (1 - ring * 0.14) for point in outline]
        layer.fill(points, _shade(colour, 0.65 + ring * 0.12))


def _twig(layer: _Layer, at: complex, way: complex, width: float = 5) -> None:
    colour = layer.tint(("#5d452e", "#6e583f"))
    while width > 1.5:
        end = at + way * layer.rng.uniform(14, 26)
        layer.stroke(at - way, end, width, colour)
        layer.stroke(at - 1 - 1j, end - 1 - 1j, width / 4, _shade(colour, 1.45))
        if layer.rng.random() < 0.3:
            _twig(layer, end, way * cmath.rect(1, layer.rng.choice((-0.7, 0.7))), width * 0.55)
        at, way, width = end, way * cmath.rect(1, layer.rng.uniform(-0.3, 0.3)), width - 0.55


def _blade(layer: _Layer, at: complex, along: complex, girth: float, colour: Colour) -> None:
    """Two halves, one in the shade, as if folded along the rib."""
    edge = [complex(n / 8, girth * math.sin(math.pi * (n / 8) ** 0.8)) for n in range(9)]
    layer.fill([at + point * along for point in edge], colour)
    layer.fill([at + point.conjugate() * along for point in edge], _shade(colour, 0.8))


def _leaf(colours: Colours, layer: _Layer, at: complex, way: complex) -> None:
    along, girth = way * layer.rng.uniform(26, 58), layer.rng.uniform(0.2, 0.33)
    colour = layer.tint(colours)
    _blade(layer, at, along, girth, colour)
    vein = _shade(colour, 0.62)
    layer.stroke(at - along * 0.18, at + along * 0.9, 0.8, vein)
    for place, side in itertools.product((0.15, 0.33, 0.5), (-0.7j, 0.7j)):
        layer.stroke(at + along * place, at + along * (place + 0.17 + girth * side), 0.1, vein)


def _fern(layer: _Layer, at: complex, way: complex) -> None:
    fronds = layer.rng.randint(4, 6)
    for number in range(fronds):
        turn = number * math.tau / fronds + layer.rng.uniform(-0.4, 0.4)
        step = way * cmath.rect(layer.rng.uniform(4.5, 7.5), turn)
        bend, colour = cmath.rect(1, layer.rng.uniform(-0.05, 0.05)), layer.tint(("#5f9435",))
        tip = at
        for joint in range(18):
            reach = 3.6 * math.sin(math.pi * ((joint + 0.5) / 18.5) ** 0.7)
            for side in (0.35 + 1j, 0.35 - 1j):
                _blade(layer, tip, step * side * reach, 0.11, _shade(colour, 0.75 + joint / 40))
            layer.stroke(tip, tip + step, 1, _shade(colour, 0.7))
            tip, step = tip + step, step * bend


def run(inputs: Values) -> Values:
    look, rng = look_of(inputs.get("keywords")), random.Random(seed_of(inputs))
    image = _opened(inputs.get("source_asset_id"))
    leaf = partial(_leaf, look.leaves)
    # From the bottom up: what to draw, how many, and how far each lies above the ground.
    layers: list[tuple[Callable[[_Layer, complex, complex], None], int, int]] = [
        (_needle, look.needle_count, 1),
        (_stone, 60, 2),
        (leaf, look.leaf_count // 2, 1),
        (_twig, 16, 2),
        (leaf, look.leaf_count // 2, 2),
        (_fern, look.fern_count, 3),
    ]
    for draw, count, height in layers:
        layer = _Layer(rng)
        for _ in range(count):
            at = complex(rng.uniform(0, _SPAN), rng.uniform(0, _SPAN))
            draw(layer, at, cmath.rect(1, rng.uniform(0, math.tau)))
        _lay(layer.image.reduce(_FINER), image, height)
    grain = noise(rng, 7, 48, 256, persistence=1).point(lambda grey: 64 + grey // 2)
    image = ImageChops.overlay(image, grain.convert("RGB"))
    return {"enhanced_asset_id": png(image, "forest-floor.png")}


def _opened(source: object) -> Image.Image:
    if not isinstance(source, Artefact):
        raise ValueError("source_asset_id must be an image that an earlier tool of this run made")
    with Image.open(io.BytesIO(source.data), formats=["PNG"]) as image:
        return image.convert("RGB").resize((SIZE, SIZE))


def _lay(sheet: Image.Image, ground: Image.Image, height: int) -> None:
    shadow = wrapped(sheet.getchannel("A"), lambda a: a.filter(ImageFilter.GaussianBlur(height)))
    shadow = ImageChops.offset(shadow, height, height).point(lambda alpha: alpha * 4 // 5)
    ground.paste("#070503", mask=shadow)
    ground.paste(sheet, mask=sheet)
