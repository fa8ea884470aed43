"""Takes a run as far as it can go. Everything is read from its rows, so any worker can resume."""

import contextlib
import logging
from collections.abc import Iterator
from datetime import timedelta
from uuid import UUID, uuid4

from django.db import InterfaceError, OperationalError
from django.db.models import Q, QuerySet
from django.utils import timezone

from orchestration.composer.catalogue.tools import Artefact
from orchestration.composer.models import Run, RunStep, StoredArtefact
from orchestration.composer.runs import calls, changes, edits, plans
from orchestration.composer.runs.steps import ATTEMPTS, ToolFailed
from orchestration.lease import Lease, Lost
from planner import connections
from planner.providers import redact
from sessions_app.gate.machine import Status

RETRY_PAUSE_SECONDS = 0.2  # doubles with each failure
_MAX_ERROR_LENGTH = 1000
_LEASE_TERM = timedelta(seconds=5)
_SWEEP_SIZE = 200

_logger = logging.getLogger(__name__)


def advance(run_id: UUID) -> None:
    with contextlib.suppress(Lost), leased(run_id) as lease:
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


@contextlib.contextmanager
def leased(run_id: UUID) -> Iterator[Lease[Run]]:
    """One worker has a run at a time. Raises `Lost` if it has ended, or another has it."""
    token, now = uuid4(), timezone.now()
    run = Run.objects.filter(pk=run_id, status__in=Run.OPEN)
    free = run.filter(Q(lease=None) | Q(leased_until__lte=now))
    if not free.update(lease=token, leased_until=now + _LEASE_TERM):
        raise Lost
    mine = run.filter(lease=token)
    try:
        with Lease(mine, "leased_until", _LEASE_TERM) as lease:
            yield lease
    finally:
        mine.update(lease=None, leased_until=timezone.now())


def unattended() -> list[UUID]:
    """Runs that could go on and have no worker. Each is named once a term, to spare the queue."""
    if not Run.objects.filter(status__in=Run.OPEN).exists():
        return []  # the usual case, and far cheaper to ask
    if found := list(
        _stalled().order_by("leased_until").values_list("pk", flat=True)[:_SWEEP_SIZE]
    ):
        _stalled().filter(pk__in=found).update(
            lease=None, leased_until=timezone.now() + _LEASE_TERM
        )
    return found


def _stalled() -> QuerySet[Run]:
    undecided = RunStep.objects.filter(
        run__status=Run.Status.WAITING,
        status=RunStep.Status.WAITING,
        session__status__in=(Status.READY, Status.WAITING),
    )
    lapsed = Run.objects.filter(status__in=Run.OPEN, leased_until__lte=timezone.now())
    return lapsed.exclude(pk__in=undecided.values("run"))


def _next(lease: Lease[Run]) -> bool:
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


def _try(lease: Lease[Run], run: Run, step: RunStep) -> None:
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


def _note_failure(lease: Lease[Run], step: RunStep, cause: str) -> None:
    # Failures are counted, not attempts: one that a restart cut short is no fault of the tool.
    step.errors.append(cause)
    with lease.locked() as run:
        if len(step.errors) >= ATTEMPTS:
            changes.plan_around(run, step)
            return
        step.save()
    connections.release()
    lease.over.wait(RETRY_PAUSE_SECONDS * 2 ** (len(step.errors) - 1))


def _stored(step: RunStep, value: object) -> object:
    if not isinstance(value, Artefact):
        return value
    row = StoredArtefact.objects.create(
        step=step, name=value.name, media_type=value.media_type, data=value.data
    )
    return str(row.id)
