"""Sends tasks to Redis without holding up a reply."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

from celery import Task

from config.runtime.studio.link import link

_hints = ThreadPoolExecutor(1, thread_name_prefix="hints")


class StudioTask(Task):  # type: ignore[type-arg]
    def apply_async(self, *args: Any, **options: Any) -> Any:
        """A task without a result is a hint: it leaves later, and a sweep makes up for a loss."""
        if not self.ignore_result:
            return self._send(*args, **options)
        _hints.submit(self._send, *args, **options)
        return None

    def _send(self, *args: Any, **options: Any) -> Any:
        with link().use():
            return super().apply_async(*args, **options)
