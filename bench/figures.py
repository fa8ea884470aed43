"""A measured figure, and the stopwatch that the measures share."""

import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import psutil


class Target(NamedTuple):
    must: float
    aim: float


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    detail: str
    target: Target | None = None

    @property
    def missed(self) -> bool:
        return self.target is not None and self.value > self.target.must

    def __str__(self) -> str:
        verdict = ""
        if self.target:
            word = "MISS" if self.missed else "met" if self.value > self.target.aim else "aim met"
            verdict = f"{word} (must {self.target.must:g}, aim {self.target.aim:g})"
        return f"{self.name:<42}{self.value:>7.2f}  {verdict:<29}{self.detail}"


def cpu_clock(pid: int) -> Callable[[], float]:
    """A process's CPU seconds, over all its threads. It counts in steps of 10 ms or so."""
    process = psutil.Process(pid)
    return lambda: sum(process.cpu_times()[:2])


class Stopwatch:
    def __init__(self, clock: Callable[[], float] = time.perf_counter) -> None:
        self._clock = clock
        self._laps: defaultdict[str, list[float]] = defaultdict(list)

    @contextmanager
    def lap(self, name: str, requests: int = 1) -> Iterator[None]:
        start = self._clock()
        yield
        self._laps[name].append(1000 * (self._clock() - start) / requests)

    def mean(self, name: str) -> float:
        return statistics.fmean(self._laps[name])

    def median(self, name: str) -> float:
        return statistics.median(self._laps[name])


def ratio(name: str, ms: float, base_ms: float, target: Target | None = None) -> Figure:
    return Figure(name, ms / base_ms, f"{ms:.2f} ms against {base_ms:.2f}", target)
