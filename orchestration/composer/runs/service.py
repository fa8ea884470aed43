"""Starts, follows, cancels and resumes runs, for the handler, the routes and the pages."""

import contextlib
import time
from typing import cast
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone

from orchestration.agents import outcomes
from orchestration.agents.errors import InvalidParameters
from orchestration.agents.models import Task
from orchestration.composer.catalogue import goals, registry
from orchestration.composer.models import Run, RunStep, StoredArtefact
from orchestration.composer.runs import changes
from orchestration.composer.tasks import wake
from orchestration.composer.wire import NAME_LENGTH, Composition, fields_of
from planner import connections
from planner.scene.wording import one_line
from sessions_app.callers import Caller, decides
from sessions_app.gate.machine import Status
from sessions_app.gate.models import StoredPlan
from sessions_app.gate.steps import Conflict
from sessions_app.levels import access as editors

PATIENCE_SECONDS = 2.0  # for agents' tools, once there is a plan
_GRACE_SECONDS = 15.0  # for Callboard's own work on a busy machine
_LONGEST_PAUSE_SECONDS = 0.2


def compose(request: Composition, *, by: Caller, task: Task | None = None) -> Run:
    """Start a run, and wait for it a little. `results.result_of` words the answer."""
    return wait_for(start(request, by=by, task=task))


def start(request: Composition, *, by: Caller, task: Task | None = None) -> Run:
    inline = [shape.tool() for shape in request.tools]
    tools = registry.available(inline, to_run=False)
    goal = goals.resolve(
        request.task_goal.strip(),
        tools,
        explicit=request.goal,
        stored=registry.stored_goals(),
        facts=goals.facts_of(request.initial_state),
    )
    try:
        editors.find(request.editor_id, by)
    except Http404 as error:
        raise InvalidParameters(str(error)) from None
    title = request.task_goal.strip() or ", ".join(goal.facts) or "an empty goal"
    run = Run(
        owner=cast(User, by),
        task=task,
        title=one_line(title, NAME_LENGTH),
        goal=list(goal.facts),
        stages=list(goal.stages),
        inline_tools=[fields_of(tool) for tool in inline],
        budget=request.time_budget_s,
        dry_run=request.dry_run or bool(inline),
        editor_id=request.editor_id,
        state=request.initial_state,
        facts=sorted(goals.facts_of(request.initial_state, goal.facts, tools)),
    )
    with transaction.atomic():
        changes.move(run, Run.Status.PLANNING, "Looking for the cheapest plan.")
    wake(run.id)
    return run


def wait_for(run: Run) -> Run:
    """Until the run ends, waits on a person, or has kept its caller long enough."""
    row = Run.objects.filter(pk=run.pk)
    unplanned = row.filter(status=Run.Status.PLANNING, plans=run.resumed_after)
    _wait_while(unplanned, run.budget + _GRACE_SECONDS)
    own = all(step.tool.tool_id in registry.BUILT_IN_TOOLS for step in run.steps.all())
    busy = row.filter(status__in=(Run.Status.PLANNING, Run.Status.RUNNING))
    _wait_while(busy, _GRACE_SECONDS if own else PATIENCE_SECONDS)
    return row.get()


def visible_to(caller: Caller) -> QuerySet[Run]:
    runs = Run.objects.select_related("task").defer("inline_tools", "state", "task__result")
    if decides(caller):
        return runs
    return runs.filter(owner=caller.pk)


def find(reference: str, by: Caller) -> Run:
    """By its own id, or by the id of the caller's task."""
    runs, run = visible_to(by), None
    with contextlib.suppress(ValueError):
        run = runs.filter(pk=UUID(reference)).first()
    if not run:
        run = runs.filter(task__task_id=reference, owner=by.pk).first()
    if not run:
        raise Http404(f"There is no run {reference[:NAME_LENGTH]}.")
    return run


def find_artefact(artefact_id: UUID, by: Caller) -> StoredArtefact:
    found = StoredArtefact.objects.filter(pk=artefact_id, step__run__in=visible_to(by)).first()
    if not found:
        raise Http404(f"There is no artefact {artefact_id}.")
    return found


def cancel(reference: str, *, by: Caller) -> Run:
    """No further tool is called, and an edit that waits is rejected. An ended run stays so."""
    run_id = find(reference, by).pk
    with transaction.atomic():
        run = Run.objects.select_for_update().get(pk=run_id)
        if run.ended:
            return run
        why = f"The run was cancelled by {by.get_username()}."
        changes.stop(run, Run.Status.CANCELLED, why, by)
    return run


def resume(reference: str, *, by: Caller) -> Run:
    """Plan again from the state that a failed or cancelled run reached, with every tool."""
    run_id = find(reference, by).pk
    with transaction.atomic():
        run = Run.objects.select_for_update().get(pk=run_id)
        if run.dry_run:
            raise Conflict("A dry run has nothing to resume. Send its request again.")
        if not run.can_resume:
            return run
        half_made = run.steps.filter(
            session__status=Status.FAILED,
            session__plan__outcome=StoredPlan.Outcome.PARTLY_APPLIED,
            session__undone=False,
        )
        if step := half_made.first():
            raise Conflict(f"The edit of {step} was only partly applied. Undo it, then resume.")
        # An edit that was too far along to be rejected is followed, not proposed again.
        cut_short = run.steps.filter(status=RunStep.Status.CANCELLED, session__isnull=False)
        cut_short.exclude(session__status=Status.FAILED).update(status=RunStep.Status.WAITING)
        run.resumed_after, run.lease, run.leased_until = run.plans, None, timezone.now()
        if run.task:
            outcomes.reopen(run.task)
        changes.move(run, Run.Status.PLANNING, f"Resumed by {by.get_username()}.")
    wake(run.id)
    return run


def _wait_while(rows: QuerySet[Run], seconds: float) -> None:
    """Polls, since the worker may be in another process."""
    deadline, pause = time.monotonic() + seconds, 0.005
    while rows.exists() and time.monotonic() < deadline:
        connections.sleep(pause)
        pause = min(pause * 1.3, _LONGEST_PAUSE_SECONDS)
