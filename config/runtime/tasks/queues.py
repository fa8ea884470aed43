"""Lets several workers share a process, each on its own queue.

Celery keeps the choice of queues on the app and reads it whenever a worker connects, so after a
broker's restart they would all read the queue that was chosen last.
"""

import threading
from collections.abc import Callable
from typing import Any

from celery.app.amqp import AMQP


class Reader(threading.Thread):
    def __init__(self, queue: str, work: Callable[[], object]) -> None:
        super().__init__(target=work, name=f"{queue} worker", daemon=True)
        self.queue = queue


class QueuePerThread(AMQP):
    def TaskConsumer(self, channel: Any, queues: Any = None, *args: Any, **options: Any) -> Any:  # noqa: N802
        if isinstance(thread := threading.current_thread(), Reader):
            queues = [self.queues[thread.queue]]
        return super().TaskConsumer(channel, queues, *args, **options)
