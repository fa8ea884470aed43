"""Beat sends a task down each queue, and the worker that runs it notes the time."""

import time

from django.conf import settings
from django.core.cache import cache


def record(queue: str) -> None:
    cache.set(_key(queue), time.time(), timeout=None)


def ages() -> dict[str, float]:
    """Seconds since each queue's last pulse; infinite if it has had none."""
    found = cache.get_many([_key(queue) for queue in settings.QUEUE_THREADS])
    now = time.time()
    return {
        queue: max(0.0, now - found.get(_key(queue), -float("inf")))
        for queue in settings.QUEUE_THREADS
    }


def _key(queue: str) -> str:
    return f"pulse.{queue}"
