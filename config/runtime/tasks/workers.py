"""Celery's workers and beat, as threads: nothing forks, so Windows runs them too."""

import os
import threading
from collections.abc import Iterable
from typing import Any

from celery.beat import Scheduler, Service
from django.conf import settings
from django.utils.module_loading import import_string

from avatar import presence
from config.celery import app
from config.runtime.tasks import queues

_TICK = "avatar.tasks.tick"


class QuietScheduler(Scheduler):
    def adjust(self, n: float, drift: float = 0) -> float:
        return n  # the base class wakes 10 ms early and spins until the task is due

    def apply_entry(self, entry: Any, producer: Any = None) -> None:
        # Ticks for nobody would be most of what an idle server does.
        if entry.task != _TICK or presence.anyone():
            super().apply_entry(entry, producer)


def start_workers(names: Iterable[str]) -> None:
    """Start a worker for each queue, so that a hung provider holds up nothing else."""
    _import_tasks()
    controller: Any = app.WorkController
    for name in names:
        worker = controller(
            hostname=f"{name}@callboard",
            pool_cls="threads",
            concurrency=settings.QUEUE_THREADS[name],
            use_eventloop=False,  # Celery has one for the whole process
            without_heartbeat=True,
            without_mingle=True,
            without_gossip=True,
        )
        queues.Reader(name, worker.start).start()


def start_beat() -> None:
    _import_tasks()
    beat = Service(app, max_interval=1, scheduler_cls=import_string(settings.BEAT_SCHEDULER))
    threading.Thread(target=beat.start, name="beat", daemon=True).start()


def _import_tasks() -> None:
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # or each worker runs Django's system checks
    app.loader.init_worker()
