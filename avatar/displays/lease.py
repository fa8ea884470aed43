"""Which process drives a display: the one whose token is in the cache. If it dies, that expires."""

import hashlib
import secrets

from django.core.cache import cache

LIFETIME_SECONDS = 10


class Lease:
    def __init__(self, url: str) -> None:
        self._key = f"avatar:display:{hashlib.sha256(url.encode()).hexdigest()}"
        self._connected_key = f"{self._key}:connected"
        self._token = secrets.token_hex()

    def acquire(self) -> bool:
        return cache.add(self._key, self._token, LIFETIME_SECONDS)

    def renew(self, *, connected: bool) -> bool:
        """False if the lease ran out. Its holder must then let the display go."""
        if not (self._is_ours() and cache.touch(self._key, LIFETIME_SECONDS)):
            return False
        cache.set(self._connected_key, connected, LIFETIME_SECONDS)
        return True

    def release(self) -> None:
        if self._is_ours():
            cache.delete_many([self._connected_key, self._key])

    def is_connected(self) -> bool:
        """Whether the holder, in any process, has the display on the line."""
        return bool(cache.get(self._connected_key))

    def _is_ours(self) -> bool:
        return bool(cache.get(self._key) == self._token)
