"""Counts requests in memory. Web processes show each other their counts through the cache."""

import copy
import threading
import time
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from uuid import uuid4

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponseBase

from sessions_app.logs import losses

BUCKETS = (0.005, 0.025, 0.1, 0.5, 2.5, 10, 30, float("inf"))

_METHODS = frozenset({"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"})
_SHARE_SECONDS = 5
_FORGET_SECONDS = 30
# A process is known by the slot that it takes, so restarts add no new label values.
_SLOTS = [f"metrics.process.{number}" for number in range(256)]


@dataclass
class Counts:
    """Since one process started."""

    process: str = field(default_factory=lambda: uuid4().hex)
    answers: Counter[tuple[str, str, int]] = field(default_factory=Counter)
    """By route, method and status."""
    durations: Counter[tuple[str, int]] = field(default_factory=Counter)
    """By route and index in BUCKETS."""
    seconds: dict[str, float] = field(default_factory=dict)
    lost_log_entries: int = 0
    slot: int = 0


_counts = Counts()
_counting = threading.Lock()
_sharing = threading.Lock()


class CountingMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response
        if settings.STUDIO_MODE:
            threading.Thread(target=_keep_sharing, name="metrics", daemon=True).start()

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        started = time.perf_counter()
        response = self.get_response(request)
        seconds = time.perf_counter() - started
        route = _route(request)
        method = request.method if request.method in _METHODS else "other"
        with _counting:
            _counts.answers[route, method, response.status_code] += 1
            _counts.durations[route, bisect_left(BUCKETS, seconds)] += 1
            _counts.seconds[route] = _counts.seconds.get(route, 0) + seconds
        return response


def _route(request: HttpRequest) -> str:
    """The pattern and never the path, which callers could vary without end."""
    if (match := request.resolver_match) is None:
        return "other"
    return "/admin/" if match.app_name == "admin" else f"/{match.route}"


def by_process() -> dict[int, Counts]:
    """This process's counts as they are, and the others' as last shared."""
    with _sharing:
        with _counting:
            own = copy.deepcopy(_counts)
        own.lost_log_entries = losses.counts.total()
        if not settings.STUDIO_MODE:
            return {0: own}
        found = shared()
        _counts.slot = _take_slot(own, found)
        return found | {_counts.slot: own}


def shared() -> dict[int, Counts]:
    return {_SLOTS.index(key): counts for key, counts in cache.get_many(_SLOTS).items()}


def _take_slot(own: Counts, found: dict[int, Counts]) -> int:
    """The same as before if it can be, even after Redis has lost everything."""
    if own.slot in found and found[own.slot].process == own.process:
        cache.set(_SLOTS[own.slot], own, _FORGET_SECONDS)
        return own.slot
    free = (slot for slot in (own.slot, *range(len(_SLOTS))) if slot not in found)
    return next((slot for slot in free if cache.add(_SLOTS[slot], own, _FORGET_SECONDS)), own.slot)


def _keep_sharing() -> None:
    while True:
        by_process()
        time.sleep(_SHARE_SECONDS)
