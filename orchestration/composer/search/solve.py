"""Uniform-cost search."""

import heapq
from collections.abc import Callable, Collection

from orchestration.composer.search.found import Found, Outcome, total
from orchestration.composer.tools import Tool, by_id


def cheapest(
    tools: Collection[Tool],
    initial: frozenset[str],
    goal: frozenset[str],
    *,
    out_of_time: Callable[[], bool],
) -> Found:
    indexed = by_id(tools)
    queue: list[tuple[float, tuple[str, ...], frozenset[str]]] = [(0, (), initial)]
    seen = set()
    while queue:
        cost, plan, state = heapq.heappop(queue)
        if goal <= state:
            return Found(Outcome.OPTIMAL, plan, total(indexed[name].cost for name in plan))
        if out_of_time():
            return Found(Outcome.OUT_OF_BUDGET)
        if state not in seen:
            seen.add(state)
            for tool in tools:
                if state.issuperset(tool.requires):
                    after = state.difference(tool.removes).union(tool.provided)
                    heapq.heappush(queue, (cost + tool.cost, (*plan, tool.tool_id), after))
    return Found(Outcome.IMPOSSIBLE)
