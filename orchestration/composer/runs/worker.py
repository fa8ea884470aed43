"""Takes a run as far as it can go. Everything is read from its rows, so any worker can resume."""

import contextlib
import logging
from uuid import UUID

from django.db import InterfaceError, OperationalError

from orchestration.composer.catalogue.tools import Artefact
from orchestration.composer.models import Run, RunStep, StoredArtefact
from orchestration.composer.runs import calls, changes, edits, plans
from orchestration.composer.runs.leases import Lease, Lost
from orchestration.composer.runs.steps import ATTEMPTS, ToolFailed
from planner.providers import redact

RETRY_PAUSE_SECONDS = 0.2  # doubles with each failure
_MAX_ERROR_LENGTH = 1000

_logger = logging.getLogger(__name__)


def advance(run_id: UUID) -> None:
    with contextlib.suppress(Lost), Lease(run_id) as lease:
        try:
            while _next(lease):
                pass
        except (Lost, OperationalError, InterfaceError):
            raise  # if the database is away, the sweep brings the run back later
        except Exception:
            _logger.exception("Run %s failed", run_id)
            with lease.locked() as run:
                why = "Callboard failed; the cause is in the server's console."
                changes.stop(run, Run.Status.FAILED, why)


def _next(lease: Lease) -> bool:
    """Do one thing. False when the run must wait; an ended run loses its lease."""
    with lease.locked() as run:
        step = run.steps.filter(status__in=RunStep.OPEN).first()
        if step and step.status == RunStep.Status.WAITING:
            return edits.settle(run, step)
        if step:
            step.status, step.attempts = RunStep.Status.RUNNING, step.attempts + 1
            step.save()
            changes.move(run, Run.Status.RUNNING, f"Running {step}.")
    if step:
        _try(lease, run, step)
    else:
        plans.plan(run, lease)
    return True


def _try(lease: Lease, run: Run, step: RunStep) -> None:
    try:
        made = calls.attempt(run, step)
    except ToolFailed as error:
        _note_failure(lease, step, redact(str(error))[:_MAX_ERROR_LENGTH])
        return
    with lease.locked() as current:
        step.outputs = {name: _stored(step, value) for name, value in made.outputs.items()}
        if made.actions:
            edits.propose(current, step, made)
        else:
            changes.succeed(current, step)


def _note_failure(lease: Lease, step: RunStep, cause: str) -> None:
    # Failures are counted, not attempts: one that a restart cut short is no fault of the tool.
    step.errors.append(cause)
    with lease.locked() as run:
        if len(step.errors) >= ATTEMPTS:
            changes.plan_around(run, step)
            return
        step.save()
    lease.over.wait(RETRY_PAUSE_SECONDS * 2 ** (len(step.errors) - 1))


def _stored(step: RunStep, value: object) -> object:
    if not isinstance(value, Artefact):
        return value
    row = StoredArtefact.objects.create(
        step=step, name=value.name, media_type=value.media_type, data=value.data
    )
    return str(row.id)
