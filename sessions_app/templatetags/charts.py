"""The Activity page's charts. Marks are placed in percent, so that a chart fits any width."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from django import template

from sessions_app.pages.activity.figures import Figures, Timeline

register = template.Library()

_BAR_SHARE = 0.72
_Values = Sequence[float | None]


@dataclass(frozen=True)
class Bar:
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Point:
    x: float
    y: float


@dataclass(frozen=True)
class Series:
    name: str
    style: str
    bars: Sequence[Bar] = ()
    points: Sequence[Point] = ()
    links: Sequence[tuple[Point, Point]] = ()


@dataclass(frozen=True)
class Chart:
    title: str
    description: str
    ticks: Sequence[str]
    """The top, the middle and the bottom of the scale."""
    series: Sequence[Series]
    timeline: Timeline

    @property
    def start(self) -> object:
        return next(iter(self.timeline.intervals))

    @property
    def is_empty(self) -> bool:
        return not any(series.bars or series.points for series in self.series)


@register.filter
def duration(milliseconds: float | None) -> str:
    if milliseconds is None:
        return "\N{EN DASH}"
    if round(milliseconds) < 1000:
        return f"{milliseconds:.0f} ms"
    return f"{round(milliseconds / 1000, 1):g} s"


@register.filter
def percent(share: float | None) -> str:
    """Only all is 100%, and only none is 0%."""
    if share is None:
        return "\N{EN DASH}"
    return f"{min(max(share, 1), 99) if 0 < share < 100 else share:.0f}%"


@register.inclusion_tag("activity/chart.html")
def requests_chart(timeline: Timeline, totals: Figures) -> dict[str, Chart]:
    requests = [figures.requests for figures in timeline.intervals.values()]
    errors = [figures.errors for figures in timeline.intervals.values()]
    top = _round_top(requests)
    chart = Chart(
        f"Requests per {timeline.step}",
        f"{totals.requests} in all, of which {totals.errors} failed;"
        f" at most {max(requests)} per {timeline.step}.",
        (f"{top:,}", f"{top // 2:,}", "0"),
        (_bars("Answered", "main", requests, top), _bars("Errors", "errors", errors, top)),
        timeline,
    )
    return {"chart": chart}


@register.inclusion_tag("activity/chart.html")
def latency_chart(timeline: Timeline, totals: Figures) -> dict[str, Chart]:
    medians = [figures.median_ms for figures in timeline.intervals.values()]
    slowest = [figures.p95_ms for figures in timeline.intervals.values()]
    top = _round_top(slowest)
    chart = Chart(
        "Latency",
        f"Median {duration(totals.median_ms)}, 95th percentile {duration(totals.p95_ms)}.",
        (duration(top), duration(top / 2), "0"),
        (_line("95th percentile", "second", slowest, top), _line("Median", "main", medians, top)),
        timeline,
    )
    return {"chart": chart}


@register.inclusion_tag("activity/chart.html")
def rules_chart(timeline: Timeline, totals: Figures) -> dict[str, Chart]:
    shares = [figures.rules_percent for figures in timeline.intervals.values()]
    wholes = [None if share is None else 100 for share in shares]
    chart = Chart(
        "Answered by rules",
        f"The rules made {totals.by_rules} of {totals.plans} plans.",
        ("100%", "50%", "0"),
        (_bars("Model", "rest", wholes, 100), _bars("Rules", "main", shares, 100)),
        timeline,
    )
    return {"chart": chart}


def _round_top(values: _Values) -> int:
    """The least round number that holds the values and has a whole half."""
    highest = max([2, *filter(None, values)])
    unit: int = 10 ** math.floor(math.log10(highest))
    return next(unit * factor for factor in (1, 2, 4, 6, 8, 10) if unit * factor >= highest)


def _bars(name: str, style: str, values: _Values, top: int) -> Series:
    width = 100 / len(values) * _BAR_SHARE
    tips = (point for point in _points(values, top) if point and point.y < 100)
    return Series(name, style, bars=[Bar(t.x - width / 2, t.y, width, 100 - t.y) for t in tips])


def _line(name: str, style: str, values: _Values, top: int) -> Series:
    """An interval with no requests is a gap, not a latency of zero."""
    points = _points(values, top)
    links = [(left, right) for left, right in pairwise(points) if left and right]
    return Series(name, style, points=list(filter(None, points)), links=links)


def _points(values: _Values, top: int) -> list[Point | None]:
    return [
        None if value is None else Point(100 * (index + 0.5) / len(values), 100 - 100 * value / top)
        for index, value in enumerate(values)
    ]
