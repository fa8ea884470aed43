"""Setting aside the tools that can never run or never help."""

from collections import defaultdict
from collections.abc import Collection

from orchestration.composer.catalogue.tools import Tool


def reachable(tools: Collection[Tool], initial: frozenset[str]) -> tuple[list[Tool], set[str]]:
    """The tools that could run, earliest first, and the facts they reach, if nothing is removed."""
    waiting: defaultdict[str, list[Tool]] = defaultdict(list)
    lacking = {}
    for tool in tools:
        needs = set(tool.requires) - initial
        lacking[tool.tool_id] = len(needs)
        for fact in needs:
            waiting[fact].append(tool)
    facts = set(initial)
    ready = [tool for tool in tools if not lacking[tool.tool_id]]
    for tool in ready:  # grows as it is read
        for fact in tool.provided:
            facts.add(fact)
            for other in waiting.pop(fact, ()):
                lacking[other.tool_id] -= 1
                if not lacking[other.tool_id]:
                    ready.append(other)
    return ready, facts


def needed(tools: Collection[Tool], goal: Collection[str], given: Collection[str]) -> list[str]:
    """The facts that the goal depends on, nearest first, short of those that are given."""
    providers: defaultdict[str, list[Tool]] = defaultdict(list)
    for tool in tools:
        for fact in tool.provided:
            providers[fact].append(tool)
    facts = sorted(fact for fact in goal if fact not in given)
    seen = set(facts)
    visited = set()
    for fact in facts:  # grows as it is read
        for tool in providers[fact]:
            if tool.tool_id not in visited:
                visited.add(tool.tool_id)
                fresh = [need for need in tool.requires if need not in seen and need not in given]
                seen.update(fresh)
                facts += fresh
    return facts


def unprovided(tools: Collection[Tool], goal: frozenset[str], reached: set[str]) -> tuple[str, ...]:
    """Why a goal is out of reach: the facts on the way to it that no tool provides."""
    provided = {fact for tool in tools for fact in tool.provided}
    return tuple(fact for fact in needed(tools, goal, reached) if fact not in provided)
