"""One worker has a run at a time. Its claim lapses seconds after it dies."""

import contextlib
import threading
from collections.abc import Iterator
from datetime import timedelta
from uuid import UUID, uuid4

from django.db import Error as DatabaseError
from django.db import connection, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from orchestration.composer.models import Run, RunStep
from sessions_app.gate.machine import Status

TERM = timedelta(seconds=5)
_RENEW_SECONDS = 1
_SWEEP_SIZE = 200


class Lost(Exception):
    """The run was cancelled, or another worker has it now."""


class Lease:
    def __init__(self, run_id: UUID) -> None:
        self.over = threading.Event()
        self._token = uuid4()
        self._open = Run.objects.filter(pk=run_id, status__in=Run.OPEN)
        self._mine = self._open.filter(lease=self._token)

    @contextlib.contextmanager
    def locked(self) -> Iterator[Run]:
        """A transaction on the run. A worker that has lost it can write nothing."""
        with transaction.atomic():
            if not (run := self._mine.select_for_update().first()):
                raise Lost
            yield run

    def __enter__(self) -> "Lease":
        now = timezone.now()
        free = self._open.filter(Q(lease=None) | Q(leased_until__lte=now))
        if not free.update(lease=self._token, leased_until=now + TERM):
            raise Lost
        threading.Thread(target=self._renew, name="run lease", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.over.set()
        self._mine.update(lease=None, leased_until=timezone.now())

    def _renew(self) -> None:
        while not self.over.wait(_RENEW_SECONDS):
            with contextlib.suppress(DatabaseError):  # the next try may still be in time
                if not self._mine.update(leased_until=timezone.now() + TERM):
                    self.over.set()
        connection.close()


def unattended() -> list[UUID]:
    """Runs that could go on and have no worker. Each is named once a term, to spare the queue."""
    if not Run.objects.filter(status__in=Run.OPEN).exists():
        return []  # the usual case, and far cheaper to ask
    if found := list(
        _stalled().order_by("leased_until").values_list("pk", flat=True)[:_SWEEP_SIZE]
    ):
        _stalled().filter(pk__in=found).update(lease=None, leased_until=timezone.now() + TERM)
    return found


def _stalled() -> QuerySet[Run]:
    undecided = RunStep.objects.filter(
        run__status=Run.Status.WAITING,
        status=RunStep.Status.WAITING,
        session__status__in=(Status.READY, Status.WAITING),
    )
    lapsed = Run.objects.filter(status__in=Run.OPEN, leased_until__lte=timezone.now())
    return lapsed.exclude(pk__in=undecided.values("run"))
