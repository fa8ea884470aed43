"""This process's link to Redis. After one failure nobody waits on it until it answers again."""

import functools
import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import kombu.exceptions
from django.conf import settings
from redis import ConnectionError as RedisConnectionError
from redis import Redis, RedisError

_TIMEOUT_SECONDS = 1
_PROBE_SECONDS = 0.25

_logger = logging.getLogger(__name__)


class Link:
    def __init__(self, url: str) -> None:
        self.client = Redis.from_url(
            url,
            socket_timeout=_TIMEOUT_SECONDS,
            socket_connect_timeout=_TIMEOUT_SECONDS,
            max_connections=1000,  # more than there are threads
        )
        self.outages = 0
        self._up = threading.Event()
        self._up.set()
        self._failing = threading.Lock()

    @contextmanager
    def use(self) -> Iterator[Redis]:
        """Raises `RedisError`: at once, if Redis is known to be away."""
        if not self._up.is_set():
            raise RedisConnectionError("Redis is away")
        try:
            yield self.client
        except (RedisError, kombu.exceptions.OperationalError, OSError) as error:
            self._fail(error)
            raise RedisConnectionError(str(error)) from error

    def answers(self) -> bool:
        with suppress(RedisError), self.use() as redis:
            return bool(redis.ping())
        return False

    def wait_until_up(self) -> None:
        while not self.answers():
            self._up.wait()

    def _fail(self, error: Exception) -> None:
        with self._failing:
            if not self._up.is_set():
                return
            self._up.clear()
            self.outages += 1
        threading.Thread(target=self._probe, args=[str(error)], name="redis", daemon=True).start()

    def _probe(self, cause: str) -> None:
        _logger.warning(
            "Redis cannot be used (%s); check REDIS_URL. "
            "Models, background work and live updates pause until it answers.",
            cause.rstrip("."),
        )
        while not self._up.is_set():
            time.sleep(_PROBE_SECONDS)
            with suppress(RedisError, OSError):
                self.client.set("callboard:probe", 1, ex=1)  # a full Redis still answers PING
                self._up.set()
        _logger.warning("Redis answers again.")


@functools.cache
def link() -> Link:
    return Link(settings.REDIS_URL)
