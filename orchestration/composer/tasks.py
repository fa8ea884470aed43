"""A run is a row. `advance` is a hint, and `sweep` finds the runs that a hint missed."""

import contextlib
from uuid import UUID

from celery import shared_task
from django.db.models import QuerySet
from kombu.exceptions import OperationalError

from orchestration.composer import leases, running
from orchestration.composer.models import RunStep
from planner import prepared
from sessions_app.gate.machine import Status
from sessions_app.gate.models import Session


@shared_task(ignore_result=True)
def advance(run_id: str) -> None:
    running.advance(UUID(run_id))


@shared_task(ignore_result=True)
def sweep_runs() -> None:
    for run_id in leases.unattended():
        wake(run_id)


def wake(run_id: UUID) -> None:
    with contextlib.suppress(OperationalError):  # with the broker away, the sweep finds it later
        advance.apply_async((str(run_id),), queue="runs", retry=False)


def on_session_changed(session: Session, **_: object) -> None:
    if session.status in (Status.COMPLETED, Status.FAILED):
        for run_id in _waiting_for(session.pk):
            wake(run_id)


@prepared.select
def _waiting_for(session_id: UUID) -> QuerySet[RunStep, UUID]:
    steps = RunStep.objects.filter(session=session_id, status=RunStep.Status.WAITING)
    return steps.values_list("run", flat=True)
