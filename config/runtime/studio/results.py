"""Task results as plain Redis keys. Celery's own back end retries for 20 seconds when it fails."""

from collections.abc import Iterable
from typing import Any

from celery.backends.base import KeyValueStoreBackend
from django.conf import settings

from config.runtime.studio.link import link

_Key = str | bytes


class RedisResults(KeyValueStoreBackend):
    def get(self, key: _Key) -> Any:
        with link().use() as redis:
            return redis.get(key)

    def mget(self, keys: Iterable[_Key]) -> list[Any]:
        return [self.get(key) for key in keys]

    def set(self, key: _Key, value: str) -> None:
        with link().use() as redis:
            redis.set(key, value, ex=settings.CELERY_RESULT_EXPIRES)

    def delete(self, key: _Key) -> None:
        with link().use() as redis:
            redis.delete(key)
