"""Celery's workers and beat, as threads: nothing forks, so Windows runs them too."""

import os
import threading
from typing import Any

from celery.beat import Scheduler, Service
from django.conf import settings

from config.celery import app

_START_TIMEOUT = 60


class QuietScheduler(Scheduler):
    def adjust(self, n: float, drift: float = 0) -> float:
        return n  # the base class wakes 10 ms early and spins until the task is due


def start_workers() -> None:
    """Start a worker for each queue, so that a hung provider holds up nothing else, then beat."""
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # or each worker runs Django's system checks
    for queue, threads in settings.QUEUE_THREADS.items():
        _start_worker(queue, threads)
    beat = Service(app, max_interval=1, scheduler_cls=QuietScheduler)
    threading.Thread(target=beat.start, name="beat", daemon=True).start()


def _start_worker(queue: str, threads: int) -> None:
    ready = threading.Event()
    controller: Any = app.WorkController
    worker = controller(
        hostname=f"{queue}@callboard",
        queues=[queue],
        pool_cls="threads",
        concurrency=threads,
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
        ready_callback=lambda _: ready.set(),
    )
    threading.Thread(target=worker.start, name=f"{queue} worker", daemon=True).start()
    # The choice of queues is kept on the app, so each worker must take its own before the next.
    if not ready.wait(_START_TIMEOUT):
        raise RuntimeError(f"The worker of the {queue} queue did not start.")
