"""Beat for a broker that outlives the workers, and that another beat may share."""

from contextlib import suppress
from typing import Any

from redis import Redis, RedisError

from config.runtime.studio.link import link
from config.runtime.tasks.workers import QuietScheduler

# Workers empty a queue as it fills, so a longer one means that none is running.
_LONGEST_QUEUE = 10
# Of its period, so that the beat that sent a task last finds the turn free again.
_TURN = 0.8


class SharedScheduler(QuietScheduler):
    producer: Any = None  # each task is sent on a pooled connection, which survives an outage

    def apply_entry(self, entry: Any, producer: Any = None) -> None:
        with suppress(RedisError), link().use() as redis:
            if self._has_room(redis, entry) and _take_turn(redis, entry):
                super().apply_entry(entry)

    def _has_room(self, redis: Redis, entry: Any) -> bool:
        waiting: Any = redis.llen(entry.options.get("queue", self.app.conf.task_default_queue))
        return bool(waiting < _LONGEST_QUEUE)


def _take_turn(redis: Redis, entry: Any) -> bool:
    milliseconds = int(entry.schedule.seconds * _TURN * 1000)
    return bool(redis.set(f"callboard:beat:{entry.name}", 1, nx=True, px=milliseconds))
