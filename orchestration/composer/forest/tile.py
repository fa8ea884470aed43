"""Image operations that wrap around the edges, so that what they make can be tiled."""

import io
import itertools
import random
from collections.abc import Callable

from PIL import Image, ImageChops, ImageOps

from orchestration.composer.catalogue.tools import Artefact

SIZE = 512


def noise(rng: random.Random, *octaves: int, persistence: float = 0.6) -> Image.Image:
    """Grey clouds. Each octave is a number of cells across, and counts less than the last."""
    clouds, total = Image.new("L", (SIZE, SIZE)), 0.0
    for number, cells in enumerate(octaves):
        grid = Image.frombytes("L", (cells, cells), rng.randbytes(cells * cells))
        middle = (cells, cells, 2 * cells, 2 * cells)
        layer = _surrounded(grid, cells).resize((SIZE, SIZE), Image.Resampling.BICUBIC, middle)
        # Shifted, or the grids of all the octaves would line up.
        layer = ImageChops.offset(layer, rng.randrange(SIZE), rng.randrange(SIZE))
        total += persistence**number
        clouds = Image.blend(clouds, layer, persistence**number / total)
    return ImageOps.autocontrast(clouds)


def wrapped(image: Image.Image, change: Callable[[Image.Image], Image.Image]) -> Image.Image:
    """Apply a filter of a few pixels' reach as if the image went on for ever."""
    margin = 16
    changed = change(_surrounded(image, margin))
    return changed.crop((margin, margin, margin + image.width, margin + image.height))


def _surrounded(image: Image.Image, margin: int) -> Image.Image:
    larger = Image.new(image.mode, (image.width + 2 * margin, image.height + 2 * margin))
    for across, down in itertools.product((-1, 0, 1), repeat=2):
        larger.paste(image, (margin + across * image.width, margin + down * image.height))
    return larger


def png(image: Image.Image, name: str) -> Artefact:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=3)
    return Artefact(name, "image/png", file.getvalue())
