"""What orbiting costs in a real browser: `python -m bench.orbit [LEVEL_FILE ...]`.

It orbits the sample level, a made-up one of 20,000 actors, and each file that it is given.
"""

import json
import os
import shutil
import statistics
import sys
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import Browser, expect, sync_playwright

from tests.process import Callboard

_FRAMES = 40
_LARGE = 20_000
_ORBIT = """async (frames) => {
    const view = document.querySelector("[data-part=overlay]");
    const times = [];
    while (times.length < frames) {
        view.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft" }));
        times.push(await new Promise(requestAnimationFrame));
    }
    return times.slice(1).map((time, n) => time - times[n]);
}"""


def _levels(paths: list[str]) -> dict[str, Any]:
    sample = json.loads(files("sessions_app.levels").joinpath("sandbox_level.json").read_bytes())
    props = [actor for actor in sample["actors"] if actor["folder"] in ("Props", "Nature")]
    actors = [
        props[n % len(props)] | {"name": f"A_{n}", "location": [n % 141 * 450, n // 141 * 450, 0]}
        for n in range(_LARGE)
    ]
    own = {Path(path).name: json.loads(Path(path).read_bytes()) for path in paths}
    return {"sample": sample, **own, "large": sample | {"actors": actors}}


def _orbit(browser: Browser, url: str, count: int) -> tuple[float, float]:
    """The median time between frames, and all the browser's processor time for one, in ms."""
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.goto(url)
    expect(page.locator("[data-part=count]")).to_have_text(f"{count:,} actors", timeout=120_000)
    inspector = browser.new_browser_cdp_session()

    def spent() -> float:
        processes = inspector.send("SystemInfo.getProcessInfo")["processInfo"]
        return 1000 * float(sum(process["cpuTime"] for process in processes))

    page.evaluate(_ORBIT, 10)
    before = spent()
    gaps = page.evaluate(_ORBIT, _FRAMES)
    cost = (spent() - before) / _FRAMES
    page.close()
    return statistics.median(gaps), cost


def main(paths: list[str]) -> None:
    chromium = os.environ.get("CALLBOARD_TEST_CHROMIUM") or shutil.which("chromium")
    with TemporaryDirectory() as data, Callboard(data) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        least = 0.0
        for name, level in _levels(paths).items():
            server.http.put("/v1/editors/sandbox/level", json=level).raise_for_status()
            gap, cost = _orbit(browser, server.url, count := len(level["actors"]))
            least = least or cost
            print(
                f"{name}, {count:,} actors: {gap:.0f} ms between frames,"
                f" {cost:.0f} ms of processor time for each, {cost / least:.1f} times the sample's"
            )


if __name__ == "__main__":
    main(sys.argv[1:])
