"""The cache in Redis. While Redis is away each process uses its own memory, and nothing fails."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache, RedisCacheClient
from redis import Redis, RedisError

from config.runtime.studio.link import link

_local = LocMemCache("while Redis is away", {"OPTIONS": {"MAX_ENTRIES": 100_000}})


class _Client(RedisCacheClient):
    def get_client(self, key: object = None, *, write: bool = False) -> Redis:
        return link().client  # Django would make a pool for each thread, and a client for each call


def _or_local(name: str) -> Callable[..., Any]:
    def method(cache: RedisCache, *args: Any, **kwargs: Any) -> Any:
        try:
            with link().use():
                return getattr(RedisCache, name)(cache, *args, **kwargs)
        except RedisError:
            return getattr(_local, name)(*args, **kwargs)

    return method


class SharedCache(RedisCache):
    @cached_property
    def _cache(self) -> _Client:
        return _Client([])

    add = _or_local("add")
    get = _or_local("get")
    set = _or_local("set")
    touch = _or_local("touch")
    delete = _or_local("delete")
    has_key = _or_local("has_key")
    incr = _or_local("incr")
    get_many = _or_local("get_many")
    set_many = _or_local("set_many")
    delete_many = _or_local("delete_many")
