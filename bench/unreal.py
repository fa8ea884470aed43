"""Times the plugin's ticks in a level of 20,000 actors, on the stand-in: python -m bench.unreal"""

import gc
import os
import runpy
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from tests.process import Callboard

CHECKOUT = Path(__file__).resolve().parent.parent
ACTORS, FRAME_SECONDS, LIMIT = 20_000, 1 / 60, 0.01


def measure(server: Callboard) -> bool:
    from unreal._editor import Editor

    rock = {"class": "StaticMeshActor", "location": [0, 0, 0]}
    level = {"mapName": "L_Big", "actors": [{**rock, "name": f"Rock_{n}"} for n in range(ACTORS)]}
    editor = Editor(server.folder / "Big.uproject", level)
    gc.freeze()  # a real editor's actors are not Python's to collect
    engine = runpy.run_module("init_unreal")["callboard_editor"].engine
    ticks: list[float] = []

    def tick_until(condition: Callable[[], object]) -> float:
        began = time.perf_counter()
        while not condition():
            start = time.thread_time()
            editor.tick(FRAME_SECONDS)
            ticks.append(time.thread_time() - start)
            time.sleep(max(0, FRAME_SECONDS - ticks[-1]))
        return time.perf_counter() - began

    def selected() -> bool:
        return any(row["selection"] for row in server.http.get("/v1/editors").json()["editors"])

    registering = tick_until(lambda: "Connected" in "".join(editor.log()))
    editor.select(f"Rock_{ACTORS - 1}")
    selecting = tick_until(selected)
    end = time.monotonic() + 20
    tick_until(lambda: time.monotonic() > end)
    start = time.thread_time()
    for actor in engine.all_actors():
        engine.describe(actor)
    at_once = time.thread_time() - start
    editor.shut_down()

    slow = statistics.quantiles(ticks, n=100)[98]
    print(
        f"Registered in {registering:.0f} s; a selection arrived in {selecting:.2f} s.\n"
        f"{len(ticks)} ticks: 99% within {slow * 1000:.1f} ms, longest {max(ticks) * 1000:.0f} ms. "
        f"Reading the level at once: {at_once * 1000:.0f} ms; "
        f"ratio {slow / at_once:.4f} (limit {LIMIT})"
    )
    return slow / at_once <= LIMIT


if __name__ == "__main__":
    folders = ("tests/unreal_plugin/standin", "unreal_plugin/Callboard/Content/Python")
    sys.path += [str(CHECKOUT / folder) for folder in folders]
    with tempfile.TemporaryDirectory() as folder, Callboard(folder) as server:
        os.environ.update(CALLBOARD_URL=server.url, CALLBOARD_TOKEN="")
        sys.exit(0 if measure(server) else 1)
