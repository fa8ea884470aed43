"""Makes docs/images/workspace.png from a real process: `python -m docs.screenshot`."""

import os
import shutil
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

from tests.process import Callboard

IMAGE = Path(__file__).parent / "images" / "workspace.png"
EARLIER_CHATS = ("Fix everything that is floating", "Put the pillars in the Ruins folder")
APPLIED = "Put Barrel_01 on the table"
PENDING = "Scatter 14 rocks within 7 m of the oak, put Barrel_03 on Crate_03 and delete Fence_01"


def ask(page: Page, prompt: str) -> None:
    page.get_by_label("Your request").fill(prompt)
    page.keyboard.press("Enter")
    expect(page.locator("[data-preview-session]")).to_be_visible()


def apply(page: Page, prompt: str) -> None:
    ask(page, prompt)
    plan = page.locator("#plan")
    plan.get_by_role("button", name="Approve").first.click()
    expect(plan.get_by_role("button", name="Undo")).to_be_visible()


def main() -> None:
    expect.set_options(timeout=30_000)
    chromium = os.environ.get("CALLBOARD_TEST_CHROMIUM") or shutil.which("chromium")
    with TemporaryDirectory() as data, Callboard(data) as server, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": 1440, "height": 900}, color_scheme="dark", device_scale_factor=2
        )
        for prompt in (*EARLIER_CHATS, APPLIED):
            page.goto(server.url)
            apply(page, prompt)
        ask(page, PENDING)
        expect(page.get_by_label("What the plan does")).to_be_visible()
        expect(page.locator(".toast")).to_have_count(0)
        page.mouse.move(0, 0)
        # Drawn large and shrunk, since WebGL in software leaves edges jagged.
        Image.open(BytesIO(page.screenshot())).resize((2160, 1350)).save(IMAGE, optimize=True)


if __name__ == "__main__":
    main()
