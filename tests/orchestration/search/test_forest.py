import asyncio
import io
import statistics

import pytest
from PIL import Image, ImageChops, ImageOps

from orchestration.composer.catalogue.goals import FOREST
from orchestration.composer.forest import FOREST_TOOLS, concept, detail
from orchestration.composer.in_process import DynamicToolComposer


def paint(**state):
    return asyncio.run(DynamicToolComposer(FOREST_TOOLS).compose(FOREST, state)).state.values


def seam(image):
    """The worse jump across an edge, as a multiple of the usual one between neighbours."""
    ratios = []
    for turned in (image.convert("L"), image.convert("L").transpose(Image.Transpose.TRANSPOSE)):
        jumps = ImageChops.difference(turned, ImageChops.offset(turned, 1, 0)).convert("F")
        means = jumps.resize((turned.width, 1), Image.Resampling.BOX)
        columns = [means.getpixel((x, 0)) for x in range(turned.width)]
        ratios.append(columns[0] / statistics.median(columns))
    return max(ratios)


@pytest.fixture(scope="module")
def forest():
    return paint()


@pytest.mark.parametrize("output", ["asset_id", "enhanced_asset_id"])
def test_the_forest_texture_is_a_png_that_tiles(forest, output):
    image = Image.open(io.BytesIO(forest[output].data))
    assert (image.format, image.size) == ("PNG", (512, 512))
    assert seam(image) < 1.4
    assert seam(ImageOps.crop(image, 20)) > 1.4  # a real seam would be noticed


def test_a_seed_always_gives_the_same_texture_and_another_a_new_one(forest):
    assert paint(seed=forest["seed"])["enhanced_asset_id"] == forest["enhanced_asset_id"]
    assert paint(seed=7)["enhanced_asset_id"] != forest["enhanced_asset_id"]


@pytest.mark.parametrize("look", concept.LOOKS, ids=lambda look: look.keywords[0])
def test_the_prompt_chooses_the_look_that_later_tools_paint(look):
    keywords = concept.run({"prompt": f"A {look.cues.split()[-1].upper()} wood"})["keywords"]
    assert concept.look_of(keywords) is look


@pytest.mark.parametrize("seed", [-1, 1.5, "oak", 10**50, [1], "\ud800"], ids=ascii)
def test_any_seed_becomes_a_number_that_later_tools_keep(seed):
    number = concept.seed_of({"seed": seed})
    assert concept.seed_of({"seed": number}) == number


def test_detail_needs_an_image():
    with pytest.raises(ValueError, match="source_asset_id must be an image"):
        detail.run({"source_asset_id": "a1"})
