"""A problem in the form that search reads: sets of facts and of tools are bits of an int."""

import math
from collections.abc import Iterable, Sequence

from orchestration.composer.catalogue.tools import Tool
from orchestration.composer.search import pruning
from orchestration.composer.search.budget import Budget
from orchestration.composer.search.found import exact

Plan = list[int]


def members(mask: int) -> list[int]:
    found = []
    while mask:
        lowest = mask & -mask
        found.append(lowest.bit_length() - 1)
        mask ^= lowest
    return found


def mask_of(numbers: Iterable[int]) -> int:
    return sum(1 << number for number in numbers)


class Problem:
    """Only the facts and tools that matter to the goal. Costs are scaled to whole numbers."""

    def __init__(
        self, tools: Sequence[Tool], initial: frozenset[str], goal: frozenset[str], budget: Budget
    ) -> None:
        removable = {fact for tool in tools for fact in set(tool.removes) - set(tool.provided)}
        facts = pruning.needed(tools, goal, given=initial - removable)
        numbers = {fact: number for number, fact in enumerate(facts)}

        def bits(names: Iterable[str]) -> int:
            return mask_of(numbers[name] for name in names if name in numbers)

        self.size = len(facts)
        self.initial, self.goal = bits(initial), bits(goal)
        self.tools: list[Tool] = []
        self.requires: list[int] = []
        self.provides: list[int] = []
        self.removes: list[int] = []
        for tool in tools:
            budget.check()
            requires, provides = bits(tool.requires), bits(tool.provided)
            if provides & ~requires:
                budget.keep(requires, provides, provides)
                self.tools.append(tool)
                self.requires.append(requires)
                self.provides.append(provides & ~requires)
                self.removes.append(bits(tool.removes) & ~provides)
        costs = [exact(tool.cost) for tool in self.tools]
        scale = math.lcm(*(cost.denominator for cost in costs))
        self.costs = [int(cost * scale) for cost in costs]

    def after(self, state: int, tool: int) -> int:
        return state & ~self.removes[tool] | self.provides[tool]

    def solved(self, state: int) -> bool:
        return state & self.goal == self.goal

    def cost(self, plan: Plan) -> int:
        return sum(self.costs[tool] for tool in plan)

    def by_fact(self, masks: Sequence[int], budget: Budget) -> list[list[int]]:
        """For each fact, the tools whose entry in `masks` holds it."""
        index: list[list[int]] = [[] for _ in range(self.size)]
        for tool, mask in enumerate(masks):
            budget.check()
            for fact in members(mask):
                index[fact].append(tool)
        return index
