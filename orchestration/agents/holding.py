"""A request holds its task while it works, so that one that died can be told from a slow one."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.db import DatabaseError, connection
from django.db.models import QuerySet
from django.utils import timezone

from orchestration.agents.errors import Code
from orchestration.agents.models import Task

HOLD = timedelta(seconds=20)
_RENEW_SECONDS = 3
_INTERRUPTED = {
    "code": Code.EXECUTION_ERROR.value,
    "message": "Callboard stopped while working on this task, which may be partly done. "
    "It is not run twice; to run it again, send it with a new task_id.",
}

_logger = logging.getLogger(__name__)


def next_expiry() -> datetime:
    return timezone.now() + HOLD


@contextmanager
def held(task: Task) -> Iterator[None]:
    released = threading.Event()
    threading.Thread(target=_renew, args=(task, released), name="hold", daemon=True).start()
    try:
        yield
    finally:
        released.set()
    Task.objects.filter(pk=task.pk, held_until__isnull=False).update(held_until=None)


def fail_abandoned(tasks: QuerySet[Task]) -> None:
    now = timezone.now()
    abandoned = tasks.filter(held_until__lt=now)
    if abandoned.exists():  # an UPDATE takes SQLite's write lock even when it matches nothing
        abandoned.filter(result__isnull=True).update(
            status=Task.Status.FAILED, error=_INTERRUPTED, held_until=None, updated_at=now
        )
        abandoned.update(held_until=None)  # these have reported progress, and go on elsewhere


def _renew(task: Task, released: threading.Event) -> None:
    while not released.wait(_RENEW_SECONDS):
        try:
            Task.objects.filter(pk=task.pk, held_until__isnull=False).update(
                held_until=next_expiry()
            )
        except DatabaseError as error:
            _logger.warning("The hold on task %s was not renewed: %s", task, error)
        finally:
            connection.close()
