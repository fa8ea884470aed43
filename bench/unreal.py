"""Times the plugin's ticks, batches and registration on the stand-in: python -m bench.unreal"""

import gc
import importlib
import os
import runpy
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tests.level import LEVEL_JSON
from tests.process import Callboard

CHECKOUT = Path(__file__).resolve().parent.parent
ACTORS, FRAME_SECONDS, LIMIT = 20_000, 1 / 60, 0.01
FEW, MANY, GROWTH_LIMIT = 500, 5_000, 12
HUGE, BYSTANDER_LIMIT = 100_000, 0.25


def batch_seconds(count: int) -> float:
    """CPU to spawn actors, give each a place of its own, copy them and delete the originals."""
    from unreal._editor import Editor

    Editor("Big.uproject", {"mapName": "L_Big", "actors": []})
    engine = importlib.import_module("callboard_editor.engine")
    cube = {"class": "StaticMeshActor", "meshPath": "/Engine/BasicShapes/Cube.Cube"}
    names = [f"new:{n + 1}" for n in range(count)]
    places = [{"name": name, "location": [n, 0, 0]} for n, name in enumerate(names)]
    steps: dict[str, dict[str, Any]] = {
        "scene.spawnActors": {"actors": [cube] * count},
        "scene.setActors": {"actors": places},
        "scene.duplicateActors": {"actorNames": names},
        "scene.deleteActor": {"actorNames": names},
    }
    batch: dict[str, Any] = {"project": "Big", "mapName": "L_Big", "created": []}
    gc.collect()
    gc.disable()  # a real editor's actors are not Python's to collect
    start = time.thread_time()
    for command, params in steps.items():
        result = engine.run(
            batch | {"actions": [{"index": 0, "command": command, "params": params}]}
        )
        if result["outcome"] != "applied":
            raise RuntimeError(result["message"])
        batch["created"] += result["created"]
        batch["expected"] = result["actors"]
    seconds = time.thread_time() - start
    gc.enable()
    return seconds


def measure_batches() -> bool:
    rounds = [(batch_seconds(FEW), batch_seconds(MANY)) for _ in range(3)]
    few, many = map(statistics.median, zip(*rounds, strict=True))
    print(
        f"Four batches on {MANY:,} actors: {many:.2f} s, against {few:.2f} s on {FEW}; "
        f"ratio {many / few:.1f} (limit {GROWTH_LIMIT})"
    )
    return many / few <= GROWTH_LIMIT


def measure_ticks(server: Callboard) -> bool:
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


def registration(count: int) -> tuple[float, float]:
    """Seconds for the plugin's link to register a level, and a bystander's slowest request."""
    client, journal, link, outbox, settings = (
        importlib.import_module(f"callboard_editor.{name}")
        for name in ("client", "journal", "link", "outbox", "settings")
    )
    crate = LEVEL_JSON["actors"][1]
    actors = {f"Crate_{n}": crate | {"name": f"Crate_{n}", "label": f"C{n}"} for n in range(count)}
    with tempfile.TemporaryDirectory() as folder, Callboard(folder) as server:
        box = outbox.Outbox({"project": "Big"})
        where = settings.Settings("Big", "big", Path(folder), server.url, "")
        running = link.Link(client.Client(where), journal.Journal(Path(folder, "J")), box, [])
        box.open_level("L_Big", actors, {})
        server.http.post("/v1/chats", json={}).raise_for_status()
        slowest, began = 0.0, time.perf_counter()
        running.start()
        while not box.registered:
            if running.problem:
                raise RuntimeError(running.problem)
            start = time.perf_counter()
            server.http.post("/v1/chats", json={}).raise_for_status()  # it needs the write lock
            slowest = max(slowest, time.perf_counter() - start)
            time.sleep(0.1)
        running.stop()
        return time.perf_counter() - began, slowest


def measure_registration() -> bool:
    (small, _), (large, slowest) = registration(HUGE // 10), registration(HUGE)
    print(
        f"Registering {HUGE:,} actors: {large:.1f} s, against {small:.1f} s for a tenth; "
        f"ratio {large / small:.1f} (limit {GROWTH_LIMIT}). A bystander's slowest request: "
        f"{slowest:.2f} s; ratio {slowest / large:.3f} (limit {BYSTANDER_LIMIT})"
    )
    return large / small <= GROWTH_LIMIT and slowest / large <= BYSTANDER_LIMIT


if __name__ == "__main__":
    folders = ("tests/unreal_plugin/standin", "unreal_plugin/Callboard/Content/Python")
    sys.path += [str(CHECKOUT / folder) for folder in folders]
    is_linear = all([measure_batches(), measure_registration()])
    with tempfile.TemporaryDirectory() as folder, Callboard(folder) as server:
        os.environ.update(CALLBOARD_URL=server.url, CALLBOARD_TOKEN="")
        sys.exit(0 if measure_ticks(server) and is_linear else 1)
