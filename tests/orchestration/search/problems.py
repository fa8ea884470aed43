"""Generated tool problems, and a plain search to judge answers by."""

import heapq
import itertools
import random
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from orchestration.composer.catalogue.tools import Tool
from orchestration.composer.search import cheapest


class Case(NamedTuple):
    tools: list[Tool]
    initial: frozenset[str]
    goal: frozenset[str]

    def solve(self, out_of_time=lambda: False):
        return cheapest(self.tools, self.initial, self.goal, out_of_time=out_of_time)

    def replay(self, plan):
        """The plan's exact cost. It must be able to run, and must reach the goal."""
        tools = {tool.tool_id: tool for tool in self.tools}
        state = self.initial
        for name in plan:
            assert state.issuperset(tools[name].requires), f"{name} cannot run"
            state = state.difference(tools[name].removes).union(tools[name].provides)
        assert self.goal <= state, "the plan stops short of the goal"
        return sum(Fraction(str(tools[name].cost)) for name in plan)

    def uniform_cost(self):
        """The least cost, or None, with no pruning and no estimates."""
        costs = [Fraction(str(tool.cost)) for tool in self.tools]
        order, seen = itertools.count(), set()
        queue = [(0, next(order), self.initial)]
        while queue:
            paid, _, state = heapq.heappop(queue)
            if self.goal <= state:
                return paid
            if state in seen:
                continue
            seen.add(state)
            for tool, cost in zip(self.tools, costs, strict=True):
                after = state.difference(tool.removes).union(tool.provides)
                if state.issuperset(tool.requires) and after not in seen:
                    heapq.heappush(queue, (paid + cost, next(order), after))
        return None


def tool(name, requires="", provides="", removes="", cost=1):
    return Tool(name, name, [], {}, requires.split(), provides.split(), removes.split(), cost)


def case(tools, initial, goal):
    return Case(list(tools), frozenset(initial.split()), frozenset(goal.split()))


def published(record):
    """A line of tool-problems.jsonl."""
    tools = [Tool(**fields) for fields in record["tools"]]
    return Case(tools, frozenset(record["initial"]), frozenset(record["goal"]))


def scrambled(seed):
    """A few tools with random conditions, and free, whole and fractional costs."""
    rng = random.Random(seed)
    facts = [f"f{number}" for number in range(rng.randint(4, 10))]
    fragile = facts[: rng.randint(2, len(facts))]
    costs = rng.choice([[1], [0, 0, 1], [0, 1, 2, 3, 5, 9], [0.1, 0.2, 0.3, 1.25]])

    def some(names, least, most):
        return " ".join(rng.sample(names, rng.randint(least, most)))

    tools = [
        tool(f"t{n}", some(facts, 0, 2), some(facts, 1, 2), some(fragile, 0, 2), rng.choice(costs))
        for n in range(rng.randint(4, 22))
    ]
    if seed % 2:  # every tool uses up what it needs, which makes for dead ends
        tools = [replace(each, removes=each.requires) for each in tools if each.requires]
    return case(tools, some(facts, 0, 3), some(facts, 2, 4))


def pipeline(seed, size, assets, sign_offs=None):
    """A registry of about `size` tools that share a GPU, a farm, vouchers and an import mode."""
    rng = random.Random(seed)
    tools = [
        tool("farm.reserve", "", "farm", "", rng.randint(8, 14)),
        tool("style.extract", "", "style", "", rng.randint(3, 8)),
        tool("gpu.release", "", "gpu", "", 3),
        tool("editor.begin", "idle", "importing", "idle", 2),
        tool("editor.end", "importing", "idle", "importing", 1),
    ]
    names = []
    while len(tools) < size or len(names) < assets:
        names.append(f"asset{len(names)}")
        tools += _asset(rng, names[-1])
    wanted = rng.sample(names, assets)
    slips = [f"sign-off{number}" for number in range(sign_offs or 0)]
    tools += [
        tool(f"{name}.publish.{slip}", f"{name}:placed {slip}", f"{name}:published", slip)
        for name in wanted
        for slip in slips
    ]
    rng.shuffle(tools)
    owned = [f"{name}:{part}" for name in names for part in ("brief", "source")]
    initial = " ".join([*owned, *slips, "gpu idle voucher0 voucher1"])
    end = "published" if slips else "placed"
    return case(tools, initial, " ".join(f"{name}:{end}" for name in wanted))


def _asset(rng, name):
    brief, source, voucher = f"{name}:brief", f"{name}:source", f"voucher{rng.randrange(2)}"
    stages = [f"{name}:{number}" for number in range(rng.randint(3, 6))]
    for before, stage in itertools.pairwise([brief, *stages]):
        needs = f"{before} {source}" if stage == stages[-1] else before
        cost = rng.randint(4, 9)
        yield tool(f"{stage}.local", needs, stage, "", cost)
        if rng.random() < 0.4:
            yield tool(f"{stage}.farm", f"{needs} farm", stage, "", rng.randint(1, cost - 2))
        if rng.random() < 0.3:
            yield tool(f"{stage}.gpu", f"{needs} gpu", stage, "gpu", rng.randint(1, 3))
    yield tool(f"{name}.in_place", source, stages[0], source)
    yield tool(f"{name}.restore", brief, source, "", rng.randint(12, 20))
    yield tool(f"{name}.styled", f"{brief} style", " ".join(stages[:2]), "", rng.randint(5, 11))
    yield tool(f"{name}.one_click", brief, stages[-1], "", len(stages) * rng.randint(7, 9))
    yield tool(f"{name}.buy", voucher, stages[-1], voucher, rng.randint(9, 24))
    yield tool(f"{name}.import", f"{stages[-1]} importing", f"{name}:imported", "", 2)
    yield tool(f"{name}.place", f"{name}:imported idle", f"{name}:placed")


def blocks(seed, count):
    """One tower to be rebuilt in another order, by one hand."""
    rng = random.Random(seed)
    names = [f"b{number}" for number in range(count)]
    tools = []
    for top, under in itertools.permutations([*names, "table"], 2):
        if top != "table":
            resting = f"{top}/{under} clear:{top} hand"
            held = f"held:{top}" if under == "table" else f"held:{top} clear:{under}"
            tools.append(tool(f"lift:{top}:{under}", resting, held, resting))
            tools.append(tool(f"put:{top}:{under}", held, resting, held))

    def tower():
        rng.shuffle(names)
        return " ".join(f"{top}/{under}" for top, under in itertools.pairwise([*names, "table"]))

    return case(tools, f"{tower()} clear:{names[0]} hand", tower())


def deliveries(seed, parcels, towns=5):
    """Two vans on a ring of roads of different lengths."""
    rng = random.Random(seed)
    roads = [(town, (town + 1) % towns, rng.randint(10, 50)) for town in range(towns)]
    tools = []
    for van in ("v0", "v1"):
        for one, other, length in roads:
            for start, end in (
                (f"{van}@{one}", f"{van}@{other}"),
                (f"{van}@{other}", f"{van}@{one}"),
            ):
                tools.append(tool(f"drive:{start}:{end}", start, end, start, length))
        for parcel, town in itertools.product(range(parcels), range(towns)):
            here, down, aboard = f"{van}@{town}", f"p{parcel}@{town}", f"p{parcel}@{van}"
            tools.append(tool(f"load:{down}:{van}", f"{here} {down}", aboard, down))
            tools.append(tool(f"drop:{down}:{van}", f"{here} {aboard}", down, aboard))
    trips = [rng.sample(range(towns), 2) for _ in range(parcels)]
    start, end = (" ".join(f"p{n}@{trip[at]}" for n, trip in enumerate(trips)) for at in (0, 1))
    return case(tools, f"{start} v0@0 v1@2", end)
