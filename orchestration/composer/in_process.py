"""Composing and running tools in this process, with no database."""

import asyncio
import logging
import time
import uuid
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from orchestration.agents.errors import InvalidParameters
from orchestration.composer.catalogue import goals
from orchestration.composer.catalogue.tools import Tool, Values, by_id
from orchestration.composer.runs import steps
from orchestration.composer.runs.steps import State
from orchestration.composer.search import Found, cheapest

logger = logging.getLogger(__name__)


@dataclass
class Composition:
    state: State
    searches: list[Found] = field(default_factory=list)  # the first plan, then each new one
    results: list[Values] = field(default_factory=list)
    failures: list[Values] = field(default_factory=list)
    reached: bool = False


class DynamicToolComposer:
    def __init__(
        self,
        available_tools: Collection[Tool],
        *,
        goals: Mapping[str, Sequence[str]] | None = None,
        time_budget_s: float = 5,
        retry_wait_s: float = 0.1,
    ) -> None:
        if not 0 < time_budget_s <= 60:
            raise InvalidParameters("time_budget_s must be above 0 and at most 60")
        self.available_tools = list(by_id(available_tools).values())
        self._goals = goals
        self._time_budget_s = time_budget_s
        self._retry_wait_s = retry_wait_s

    async def compose_and_execute_tool_sequence(
        self, task_goal: str, initial_state: Values, *, goal: Sequence[str] | None = None
    ) -> list[Values]:
        """An entry for each tool that ran, and a failed one last if the run could not go on.

        With no plan at all, the cause is logged and the list is empty. `compose` tells more.
        """
        done = await self.compose(task_goal, initial_state, goal=goal)
        if done.reached:
            return done.results
        logger.error("The goal %r was not reached. %s", task_goal, done.searches[-1].explanation)
        return done.results + done.failures[-1:]

    async def compose(
        self,
        task_goal: str,
        initial_state: Values,
        *,
        goal: Sequence[str] | None = None,
        dry_run: bool = False,
    ) -> Composition:
        """Run the cheapest plan, and plan again around each tool that keeps failing."""
        wanted = goals.resolve(
            task_goal, self.available_tools, explicit=goal, stored=self._goals, facts=initial_state
        )
        facts = goals.facts_of(initial_state, wanted.facts, self.available_tools)
        run = Composition(State(dict(initial_state), facts))
        tools = by_id(wanted.fit(self.available_tools))
        while not run.reached:
            usable = steps.usable(tools.values(), {failure["tool_id"] for failure in run.failures})
            found = await asyncio.to_thread(self._search, usable, run.state, wanted)
            run.searches.append(found)
            if dry_run or not found.has_plan:
                break
            plan = steps.promising([tools[name] for name in found.plan], usable)
            run.reached = await self._follow(plan, run, task_goal)
        return run

    def _search(self, tools: list[Tool], state: State, goal: goals.Goal) -> Found:
        end = time.monotonic() + self._time_budget_s
        wanted = frozenset(goal.facts)
        return cheapest(tools, state.facts, wanted, out_of_time=lambda: time.monotonic() > end)

    async def _follow(self, plan: list[Tool], run: Composition, task_goal: str) -> bool:
        originals = by_id(self.available_tools)  # a goal fits copies, and a tool may keep state
        for tool in plan:
            context = {"task_goal": task_goal, "idempotency_key": uuid.uuid4().hex}
            try:
                reply, outputs = await self._call(originals[tool.tool_id], run.state, context)
                if reply.get("status") != "success_mock":
                    steps.check_promises(tool, run.state, outputs)
            except Exception as error:  # a tool is anyone's code
                cause = str(error) or type(error).__name__
                logger.warning("The tool %r failed: %s", tool.tool_id, cause)
                run.failures.append(steps.failed_entry(tool, cause))
                return False
            run.state = run.state.after(tool, outputs)
            # The tool's own words stand, so a simulated step still says `success_mock`.
            run.results.append(steps.entry(tool, outputs) | reply | {"tool_id": tool.tool_id})
        return True

    async def _call(self, tool: Tool, state: State, context: Values) -> tuple[Values, Values]:
        async def attempt() -> tuple[Values, Values]:
            reply = await tool.execute(state.inputs(tool), context)
            outputs = steps.outputs_of(reply)
            return dict(reply or {}), outputs

        for failures in range(steps.ATTEMPTS - 1):
            try:
                return await attempt()
            except Exception:
                await asyncio.sleep(self._retry_wait_s * 2**failures)
        return await attempt()
