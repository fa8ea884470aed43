"""Makes docs/images/moods.png with the face's own drawing code: `python -m docs.mood_sheet`."""

import os
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

from avatar.face import scene
from avatar.mood import Feeling, Mood

IMAGE = Path(__file__).parent / "images" / "moods.png"
DRAWING = Path(__file__).parents[1] / "static" / "js" / "face" / "draw.js"
INTENSITIES = (0.3, 1)
STYLE = """<style>
  table { padding: 12px; font: 600 15px system-ui, sans-serif; color: #596173 }
  svg { width: 150px }
</style>"""
DRAW = """async ([source, scenes]) => {
  const { create, paint } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
  document.querySelectorAll("svg").forEach((svg, index) => {
    for (const shape of scenes[index]) paint(svg.appendChild(create(shape)), shape);
  });
}"""


def main() -> None:
    faces = '<td><svg viewBox="-110 -110 220 220"></svg>' * len(Mood)
    head = "".join(f"<th>{mood}" for mood in Mood)
    rows = "".join(f"<tr><th>{intensity}{faces}" for intensity in INTENSITIES)
    scenes = [
        scene(Feeling(mood, intensity), 0, "default", blinking=False)
        for intensity in INTENSITIES
        for mood in Mood
    ]
    chromium = os.environ.get("CALLBOARD_TEST_CHROMIUM") or shutil.which("chromium")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_content(f"<!doctype html>{STYLE}<table><tr><td>{head}{rows}</table>")
        page.evaluate(DRAW, [DRAWING.read_text(encoding="utf-8"), scenes])
        page.locator("table").screenshot(path=IMAGE)


if __name__ == "__main__":
    main()
