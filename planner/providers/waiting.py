"""Caps the threads that wait on providers, so that some are always free for other requests."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings

from planner.providers.errors import ProviderError

_lock = threading.Lock()
_waiting: set[object] = set()


@contextmanager
def place() -> Iterator[None]:
    ticket = object()
    with _lock:
        if len(_waiting) >= settings.AGENT_PROVIDER_MAX_WAITING:
            raise ProviderError(
                "Too many requests are already waiting for a model; "
                "try again shortly, or raise AGENT_PROVIDER_MAX_WAITING."
            )
        _waiting.add(ticket)
    try:
        yield
    finally:
        _waiting.remove(ticket)
