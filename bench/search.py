"""Times tool search in CPU seconds: python -m bench.search [tool-problems.jsonl]"""

import json
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from orchestration.composer.search import Found, Outcome
from tests.orchestration.search.problems import Case, blocks, deliveries, pipeline, published

BUDGET, SEEDS = 5, range(5)
FAMILIES: dict[str, Callable[[int], Case]] = {
    **{f"1,000 tools, {n} assets": partial(pipeline, size=1000, assets=n) for n in (3, 4, 6, 10)},
    "1,000 tools, 2 assets, 1 sign-off": partial(pipeline, size=1000, assets=2, sign_offs=1),
    "1,000 tools, 5 assets, 4 sign-offs": partial(pipeline, size=1000, assets=5, sign_offs=4),
    "A tower of 9 blocks": partial(blocks, count=9),
    "2 vans, 5 parcels": partial(deliveries, parcels=5),
}


def timed(case: Case) -> tuple[Found, float]:
    start = time.process_time()
    found = case.solve(lambda: time.process_time() - start > BUDGET)
    seconds = time.process_time() - start
    if found.has_plan:
        assert case.replay(found.plan) == found.cost
    return found, seconds


def known_answers(path: Path) -> bool:
    right = True
    for record in map(json.loads, path.read_text("utf-8").splitlines()):
        found, seconds = timed(published(record))
        proven = found.outcome in (Outcome.OPTIMAL, Outcome.IMPOSSIBLE)
        right &= proven and found.cost == record["optimal_cost"]
        print(f"{record['id']:36} {found.outcome:11} {found.cost!s:>7} {seconds:6.3f} s")
    return right


def against_uniform_cost() -> bool:
    case = deliveries(0, parcels=4)
    found, seconds = timed(case)
    start = time.process_time()
    cost = case.uniform_cost()
    plain = time.process_time() - start
    print(f"2 vans, 4 parcels: {seconds:.3f} s; uniform-cost search {plain / seconds:.0f}x that")
    return found.cost == cost


def main() -> int:
    right = all([*(known_answers(Path(path)) for path in sys.argv[1:]), against_uniform_cost()])
    for name, make in FAMILIES.items():
        runs = [timed(make(seed)) for seed in SEEDS]
        outcomes = [found.outcome for found, _ in runs]
        times = [seconds for _, seconds in runs]
        tally = ", ".join(f"{outcomes.count(each)} {each}" for each in Outcome if each in outcomes)
        print(
            f"{name:36} {tally}; median {statistics.median(times):.2f} s, worst {max(times):.2f} s"
        )
    return 0 if right else 1


if __name__ == "__main__":
    sys.exit(main())
