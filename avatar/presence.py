"""Who is watched, as cache keys that expire: any worker can ask, and a crash leaves nothing."""

from collections.abc import Iterable

from django.core.cache import cache

RENEW_SECONDS = 2
_LIFETIME_SECONDS = 3 * RENEW_SECONDS
_ANYONE = "avatar:watched"


def announce(avatar_id: str) -> None:
    cache.set_many({_ANYONE: True, _key(avatar_id): True}, _LIFETIME_SECONDS)


def anyone() -> bool:
    return cache.has_key(_ANYONE)


def watched(avatar_ids: Iterable[str]) -> list[str]:
    ids = {_key(avatar_id): avatar_id for avatar_id in avatar_ids}
    return [ids[key] for key in cache.get_many(ids)]


def _key(avatar_id: str) -> str:
    return f"{_ANYONE}:{avatar_id}"
