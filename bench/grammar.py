"""Times the rule planner. Run from the checkout: python -m bench.grammar"""

import json
import statistics
import sys
import time
from dataclasses import replace
from pathlib import Path

from planner.grammar import understand
from planner.scene.level import Level
from planner.scene.scene import Scene
from tests.level import WITH_LIGHTING, plugin_scene, sample_level

MEDIAN_MS, LONGEST_MS, LONGEST_PROMPT = 5, 100, 16_000
REQUESTS = Path(__file__).parents[1] / "tests" / "data" / "requests-dev.jsonl"
REPEATED = [
    "a",
    "1",
    "1,",
    "a/",
    "a-",
    '"',
    "'",
    "/",
    ".",
    " ",
    "\n",
    "½",
    "up 1, ",
    "tag ",
    "one ",
]
REPEATED += [
    "move it up 50 and ",
    "Crate_01, ",
    "mvoe ",
    "these ",
    "don't ",
    "it and Crate_01 and ",
]


def milliseconds(prompt: str, scene: Scene) -> float:
    """The best of five, which leaves out what else the machine was doing."""
    times = []
    for _ in range(5):
        start = time.perf_counter()
        understand(prompt, scene)
        times.append(time.perf_counter() - start)
    return min(times) * 1000


def long_prompts() -> list[str]:
    """Each pattern at the longest allowed, and at lengths that pass the grammar's own limits."""
    lengths = (140, 590, 2000, LONGEST_PROMPT)
    return [(text * LONGEST_PROMPT)[:length] for text in REPEATED for length in lengths]


def large_scene() -> Scene:
    actors = list(sample_level())
    copies = (
        replace(a, name=f"{a.name}_{n}", label=f"{a.label}_{n}") for n in range(625) for a in actors
    )
    return Scene(Level(copies, complete=True))


def main() -> int:
    cases = [json.loads(line) for line in REQUESTS.read_text("utf-8").splitlines()]
    turns = [case.get("turns", [case])[0] for case in cases]
    median = statistics.median(
        milliseconds(turn["prompt"], plugin_scene(*turn["selection"], commands=WITH_LIGHTING))
        for turn in turns
    )
    scene = plugin_scene("Bench")
    longest, prompt = max((milliseconds(prompt, scene), prompt) for prompt in long_prompts())
    large = milliseconds("tag all the barrels Explosive", large_scene())
    print(f"median request: {median:.2f} ms (limit {MEDIAN_MS})")
    print(f"slowest long prompt, {prompt[:12]!r}...: {longest:.1f} ms (limit {LONGEST_MS})")
    print(f"all the barrels among 20,000 actors: {large:.0f} ms")
    return int(median > MEDIAN_MS or longest > LONGEST_MS)


if __name__ == "__main__":
    sys.exit(main())
