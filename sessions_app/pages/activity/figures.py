"""Counts, latencies and shares of log entries, in all and over time."""

import math
import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from sessions_app.pages.activity.entries import Entry

_MAX_INTERVALS = 32
_MIN_SPAN = timedelta(minutes=15)
_ORIGIN = datetime(1970, 1, 1, tzinfo=UTC)
_STEPS = {
    "minute": timedelta(minutes=1),
    "2 minutes": timedelta(minutes=2),
    "5 minutes": timedelta(minutes=5),
    "15 minutes": timedelta(minutes=15),
    "hour": timedelta(hours=1),
    "6 hours": timedelta(hours=6),
    "day": timedelta(days=1),
    "week": timedelta(weeks=1),
    "30 days": timedelta(days=30),
    "year": timedelta(days=365),
}


@dataclass(frozen=True)
class Figures:
    requests: int
    errors: int
    median_ms: float | None
    p95_ms: float | None
    plans: int
    """Plans whose author is known. The original server did not log one."""
    by_rules: int

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> "Figures":
        durations = sorted(e.duration_ms for e in entries if e.duration_ms is not None)
        planners = [entry.planner for entry in entries if entry.planner]
        return cls(
            requests=len(entries),
            errors=sum(entry.failed for entry in entries),
            median_ms=statistics.median(durations) if durations else None,
            p95_ms=durations[math.ceil(len(durations) * 95 / 100) - 1] if durations else None,
            plans=len(planners),
            by_rules=planners.count("rules"),
        )

    @property
    def rules_percent(self) -> float | None:
        return 100 * self.by_rules / self.plans if self.plans else None


@dataclass(frozen=True)
class Timeline:
    step: str
    """The length of an interval, in words."""
    intervals: dict[datetime, Figures]
    """By start, oldest first, the empty ones included."""
    end: datetime


def timeline(entries: Sequence[Entry], since: datetime | None, now: datetime) -> Timeline:
    """From `since` until now; without it, over the time that the entries cover."""
    moments = [entry.at for entry in entries if entry.at] + ([since, now] if since else [])
    last = max(moments, default=now)
    first = min([*moments, last - _MIN_SPAN])
    fitting = (name for name, step in _STEPS.items() if last - first <= step * _MAX_INTERVALS)
    name = next(fitting, "year")
    step = _STEPS[name]
    grouped = defaultdict(list)
    for entry in entries:
        if entry.at:
            grouped[(entry.at - _ORIGIN) // step].append(entry)
    numbers = range((first - _ORIGIN) // step, (last - _ORIGIN) // step + 1)
    intervals = {_ORIGIN + step * number: Figures.of(grouped[number]) for number in numbers}
    return Timeline(name, intervals, end=_ORIGIN + step * numbers.stop)
