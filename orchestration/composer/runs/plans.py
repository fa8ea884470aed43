"""Gives a run its plan: at first, and again after a tool has failed."""

from collections.abc import Sequence
from uuid import uuid4

from orchestration.composer.catalogue import registry
from orchestration.composer.catalogue.goals import Goal
from orchestration.composer.catalogue.tools import Tool, by_id
from orchestration.composer.models import Run, RunStep
from orchestration.composer.runs import changes, steps
from orchestration.composer.search import Found, Outcome
from orchestration.composer.search.background import search
from orchestration.composer.wire import fields_of
from orchestration.lease import Lease
from planner import connections

_NAMES_SHOWN = 10


def plan(run: Run, lease: Lease[Run]) -> None:
    failed = list(run.steps.filter(status=RunStep.Status.FAILED, plan__gt=run.resumed_after))
    inline = [Tool(**fields) for fields in run.inline_tools]
    offered = registry.available(inline, to_run=not run.dry_run)
    goal = Goal(tuple(run.goal), tuple(run.stages))
    tools = goal.fit(steps.usable(offered, {step.tool.tool_id for step in failed}))
    facts, wanted = frozenset(run.facts), frozenset(goal.facts)
    connections.release()
    found = search(tools, facts, wanted, seconds=run.budget, cancelled=lease.over)
    with lease.locked() as current:
        _store(current, found, by_id(tools), failed)


def _store(run: Run, found: Found, tools: dict[str, Tool], failed: Sequence[RunStep]) -> None:
    run.plans, run.outcome, run.missing = run.plans + 1, found.outcome.value, list(found.missing)
    # A call that was cut short keeps its key, so that its agent need not do the work again.
    latest = {step.tool.tool_id: step for step in run.steps.filter(attempts__gt=0)}
    keys = {name: s.key for name, s in latest.items() if s.status == RunStep.Status.CANCELLED}
    RunStep.objects.bulk_create(
        RunStep(
            run=run, plan=run.plans, definition=fields_of(tool), key=keys.pop(tool.tool_id, uuid4())
        )
        for tool in steps.promising([tools[name] for name in found.plan], tools.values())
    )
    if not found.has_plan:
        cause = f"{failed[-1]} failed ({failed[-1].errors[-1].rstrip('.')}). " if failed else ""
        changes.move(run, Run.Status.FAILED, cause + _why_no_plan(run, found))
    elif not found.plan:
        changes.move(run, Run.Status.SUCCEEDED, "The goal already holds.")
    elif run.dry_run:
        why = "Inline tools are for planning only" if run.inline_tools else "This is a dry run"
        changes.move(run, Run.Status.SUCCEEDED, f"{why}, so nothing was run.")
    else:
        changes.move(run, Run.Status.RUNNING)


def _why_no_plan(run: Run, found: Found) -> str:
    if found.outcome == Outcome.OUT_OF_BUDGET:
        return f"No plan was found within {run.budget:g} s; raise time_budget_s."
    nothing = "Nothing else" if run.plans > run.resumed_after + 1 else "Nothing"
    why = f"{nothing} provides {_listed(found.missing)}." if found.missing else ""
    why = why or "No sequence of the tools reaches the goal."
    if not run.dry_run and (idle := registry.planning_only({*run.goal, *found.missing})):
        why += f" Only dry runs use {_listed(idle)}: a tool needs an agent or actions to run."
    return why


def _listed(names: Sequence[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")
