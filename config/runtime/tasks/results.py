"""Task results in memory: a waiting view is woken at once, and old results are dropped."""

import threading
import time
from collections import OrderedDict
from collections.abc import Iterable
from typing import Any

from celery import states
from celery.backends.base import KeyValueStoreBackend
from celery.exceptions import TimeoutError as ResultTimeout
from django.conf import settings

_Key = str | bytes
# Celery makes a backend for each thread, so what they share lives here. Oldest first.
_results: OrderedDict[_Key, tuple[float, str]] = OrderedDict()
_changed = threading.Condition()


class MemoryBackend(KeyValueStoreBackend):
    def get(self, key: _Key) -> str | None:
        with _changed:
            return _results[key][1] if key in _results else None

    def mget(self, keys: Iterable[_Key]) -> list[str | None]:
        return [self.get(key) for key in keys]

    def set(self, key: _Key, value: str) -> None:
        now = time.monotonic()
        with _changed:
            _results[key] = (now + settings.CELERY_RESULT_EXPIRES, value)
            _results.move_to_end(key)
            while next(iter(_results.values()))[0] < now:
                _results.popitem(last=False)
            _changed.notify_all()

    def delete(self, key: _Key) -> None:
        with _changed:
            _results.pop(key, None)

    def wait_for(self, task_id: str, timeout: float | None = None, *_: Any, **__: Any) -> Any:
        def finished() -> Any:
            meta = self.get_task_meta(task_id)
            return meta if meta["status"] in states.READY_STATES else None

        with _changed:
            if meta := _changed.wait_for(finished, timeout):
                return meta
        raise ResultTimeout("The task did not finish in time.")
