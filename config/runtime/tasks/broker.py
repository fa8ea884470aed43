"""kombu's in-memory transport, woken by each message instead of polled once a second."""

import threading
from collections import defaultdict
from queue import Empty
from typing import Any

from kombu.transport import memory

_arrivals: defaultdict[str, int] = defaultdict(int)
_arrived = threading.Condition()


class Channel(memory.Channel):
    def _put(self, queue: str, message: object, **kwargs: Any) -> None:
        with _arrived:
            super()._put(queue, message, **kwargs)
            _arrivals[queue] += 1
            _arrived.notify_all()


class Transport(memory.Transport):
    Channel = Channel
    cycle: Any

    def drain_events(self, connection: object, timeout: float | None = None, **_: Any) -> None:
        seen = self._arrival_count()
        try:
            self.cycle.get(self._deliver, timeout=timeout)
        except Empty:
            with _arrived:
                if not _arrived.wait_for(lambda: self._arrival_count() != seen, timeout):
                    raise TimeoutError from None

    def _arrival_count(self) -> int:
        return sum(_arrivals[queue] for queue in self._callbacks or ())
