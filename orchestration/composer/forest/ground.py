"""Paints the bare ground: soil, with patches of moss or snow."""

import random

from PIL import Image, ImageChops, ImageOps

from orchestration.composer.catalogue.tools import Values
from orchestration.composer.forest.concept import Colours, look_of, seed_of
from orchestration.composer.forest.tile import noise, png


def run(inputs: Values) -> Values:
    look, rng = look_of(inputs.get("keywords")), random.Random(seed_of(inputs))
    soil = _coloured(noise(rng, 8, 32, 96, 256, persistence=0.9), look.soil)
    cover = _coloured(noise(rng, 6, 20, 64, 256, persistence=0.9), look.cover)
    patches = noise(rng, 5, 11, 28, 80, 200, persistence=0.7)
    ground = Image.composite(cover, soil, patches.point(lambda grey: (grey - 100) * 6))
    lit = ImageChops.overlay(ground, _relief(noise(rng, 24, 64, 160)).convert("RGB"))
    return {"asset_id": png(lit, "forest-ground.png")}


def _coloured(grey: Image.Image, colours: Colours) -> Image.Image:
    dark, middle, light = colours
    return ImageOps.colorize(grey, dark, light, middle)


def _relief(height: Image.Image) -> Image.Image:
    """Slopes that face the top left are lighter."""
    return ImageChops.subtract(height, ImageChops.offset(height, 1, 1), scale=0.9, offset=128)
