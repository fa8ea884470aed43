"""Two quick proofs that no plan exists. Both ignore costs, and either may fail to find one."""

from collections.abc import Generator
from heapq import heappop, heappush

from orchestration.composer.search.problem import Problem, members

_MOST_FACTS = 5000  # pairs take memory by the square
_MOST_STATES = 3000  # and states take time by the square

Proof = Generator[None, None, bool]


def refute(problem: Problem) -> Proof:
    """Yields as it works, and returns whether the problem is proven impossible."""
    return (yield from _goals_clash(problem)) or (yield from _choices_run_out(problem))


def _goals_clash(problem: Problem) -> Proof:
    """h²: two facts of the goal can never hold together."""
    if problem.size > _MOST_FACTS:
        return False
    reached = problem.initial
    beside = [reached if reached >> fact & 1 else 0 for fact in range(problem.size)]
    before = None
    while beside != before:
        before = beside.copy()
        for tool, requires in enumerate(problem.requires):
            if not tool % 32:
                yield
            possible = reached
            for fact in members(requires):
                possible &= beside[fact]
            if requires & ~possible:
                continue
            after = problem.after(possible, tool)
            reached |= after
            for fact in members(problem.provides[tool]):
                for other in members(after & ~beside[fact]):
                    beside[other] |= 1 << fact
                beside[fact] |= after
    return any(problem.goal & ~beside[fact] for fact in members(problem.goal))


def _choices_run_out(problem: Problem) -> Proof:
    """More facts never hurt: run every harmless tool at once, and keep only the fullest states.

    What is left to try is who gets each scarce thing, such as two sign-offs among three assets.
    """
    harmless = [tool for tool, removes in enumerate(problem.removes) if not removes]
    choices = [tool for tool, removes in enumerate(problem.removes) if removes]
    start = _saturated(problem, problem.initial, harmless)
    fullest, queue, made = {start}, [(0, start)], 0
    while queue:
        state = heappop(queue)[1]
        if problem.solved(state) or made > _MOST_STATES:
            return False
        for tool in choices:
            if state not in fullest:
                break
            if problem.requires[tool] & ~state or not problem.provides[tool] & ~state:
                continue
            yield
            after = _saturated(problem, problem.after(state, tool), harmless)
            if all(after & ~other for other in fullest):
                fullest = {other for other in fullest if other & ~after} | {after}
                heappush(queue, (-after.bit_count(), after))
                made += 1
    return True


def _saturated(problem: Problem, state: int, harmless: list[int]) -> int:
    before = None
    while state != before:
        before = state
        for tool in harmless:
            if not problem.requires[tool] & ~state:
                state |= problem.provides[tool]
    return state
