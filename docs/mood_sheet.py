"""Draws moods.png and looks.png with the face's own code: `python -m docs.mood_sheet`."""

import os
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

from avatar.face import Shape, scene
from avatar.looks import Accent, Hair, HairColour, Headwear, Look, Skin
from avatar.mood import Feeling, Mood, cap
from avatar.speech import Mouth

IMAGES = Path(__file__).parent / "images"
DRAWING = Path(__file__).parents[1] / "static" / "js" / "face" / "draw.js"
INTENSITIES = (0.3, 1)
LOOKS = (
    Look(),
    Look(Skin.SAND, HairColour.RED, Hair.LONG, Headwear.NONE),
    Look(Skin.BRONZE, HairColour.BLACK, Hair.CROPPED, Headwear.HELMET, Accent.STEEL),
    Look(Skin.PORCELAIN, HairColour.GREY, Hair.CURLY, Headwear.CAP, Accent.CRIMSON),
    Look(Skin.UMBER, HairColour.BLACK, Hair.BUNS, Headwear.CIRCLET, Accent.GOLD),
    Look(Skin.MOSS, HairColour.VIOLET, Hair.BALD, Headwear.HOOD),
    Look(Skin.FROST, HairColour.VIOLET, Hair.QUIFF, Headwear.NONE),
    Look(Skin.PEACH, HairColour.BLOND, Hair.CROPPED, Headwear.CAP, Accent.GREEN),
)
STYLE = """<style>
  table { padding: 12px; font: 600 15px system-ui, sans-serif; color: #596173 }
  svg { width: 120px }
</style>"""
DRAW = """async ([source, scenes]) => {
  const { create, paint } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
  document.querySelectorAll("svg").forEach((svg, index) => {
    for (const shape of scenes[index]) paint(svg.appendChild(create(shape)), shape);
  });
}"""


def main() -> None:
    moods = {
        str(level): [scene(Feeling(mood, level), 0, "default", blinking=False) for mood in Mood]
        for level in INTENSITIES
    }
    draw("moods.png", list(Mood), moods)
    poses = [(Feeling(mood, min(0.7, cap(mood))), Mouth()) for mood in Mood]
    poses.append((Feeling(Mood.NEUTRAL, 0), Mouth(0.9, 0.9)))
    looks = {
        look.skin + "<br>" + look.hair: [
            scene(felt, 0, "default", blinking=False, look=look, mouth=mouth)
            for felt, mouth in poses
        ]
        for look in LOOKS
    }
    draw("looks.png", [*Mood, "speaking"], looks)


def draw(name: str, columns: list[str], sheet: dict[str, list[list[Shape]]]) -> None:
    faces = '<td><svg viewBox="-110 -110 220 220"></svg>' * len(columns)
    head = "".join(f"<th>{column}" for column in columns)
    rows = "".join(f"<tr><th>{label}{faces}" for label in sheet)
    scenes = [shapes for row in sheet.values() for shapes in row]
    chromium = os.environ.get("CALLBOARD_TEST_CHROMIUM") or shutil.which("chromium")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_content(f"<!doctype html>{STYLE}<table><tr><td>{head}{rows}</table>")
        page.evaluate(DRAW, [DRAWING.read_text(encoding="utf-8"), scenes])
        page.locator("table").screenshot(path=IMAGES / name)


if __name__ == "__main__":
    main()
