"""`/metrics`, in Prometheus's text format. Any web process answers for the whole install."""

from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from django.db.models import Count, Model
from django.utils import timezone
from prometheus_client import generate_latest
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from config.operations import pulse, request_counts
from orchestration.agents.models import Task
from orchestration.composer.models import Run
from orchestration.conflicts.models import ConflictReview
from sessions_app.gate.models import Session
from sessions_app.levels.models import Editor

_BY_STATUS: dict[str, type[Model]] = {
    "sessions": Session,
    "reviews": ConflictReview,
    "runs": Run,
    "agent_tasks": Task,
}


def render() -> bytes:
    return generate_latest(_Install())


class _Install(Collector):
    def collect(self) -> Iterator[Metric]:
        yield from _requests()
        yield from (_by_status(name, model) for name, model in _BY_STATUS.items())
        connected = Editor.objects.filter(connected_until__gte=timezone.now()).count()
        yield GaugeMetricFamily("callboard_editors_connected", "Editors that poll.", connected)
        yield _pulses()


def _requests() -> Iterator[Metric]:
    answers = CounterMetricFamily(
        "callboard_http_requests",
        "Requests answered.",
        labels=["process", "route", "method", "status"],
    )
    durations = HistogramMetricFamily(
        "callboard_http_request_duration_seconds", "Time to answer.", labels=["process", "route"]
    )
    losses = CounterMetricFamily(
        "callboard_log_entries_lost", "Log entries that could not be written.", labels=["process"]
    )
    bounds = [floatToGoString(bound) for bound in request_counts.BUCKETS]  # type: ignore[no-untyped-call]
    for slot, counts in request_counts.by_process().items():
        for labels, count in counts.answers.items():
            answers.add_metric([str(label) for label in (slot, *labels)], count)
        for route, seconds in counts.seconds.items():
            totals = accumulate(counts.durations[route, index] for index in range(len(bounds)))
            durations.add_metric(
                [str(slot), route], list(zip(bounds, totals, strict=True)), seconds
            )
        losses.add_metric([str(slot)], counts.lost_log_entries)
    yield from (answers, durations, losses)


def _by_status(name: str, model: Any) -> Metric:
    title = name.replace("_", " ")
    gauge = GaugeMetricFamily(f"callboard_{name}", f"Stored {title}.", labels=["status"])
    counts = dict(model.objects.order_by().values_list("status").annotate(rows=Count("*")))
    for status, _ in model._meta.get_field("status").choices:
        gauge.add_metric([status], counts.get(status, 0))
    return gauge


def _pulses() -> Metric:
    gauge = GaugeMetricFamily(
        "callboard_queue_silence_seconds",
        "Time since a task from beat last got through the queue.",
        labels=["queue"],
    )
    for queue, age in pulse.ages().items():
        gauge.add_metric([queue], age)
    return gauge
