"""Lays a run's steps out for its page: a band for each plan, a box for each step."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from orchestration.composer.models import RunStep
from orchestration.composer.runs.steps import State, free_to_start
from orchestration.composer.search import total

BOX_WIDTH, BOX_HEIGHT = 180, 66
_GAP, _LINE_GAP, _HEADING, _MARGIN = 36, 28, 28, 2
_COLUMNS = 5
WIDTH = _COLUMNS * (BOX_WIDTH + _GAP) - _GAP + 2 * _MARGIN


@dataclass(frozen=True)
class Box:
    step: RunStep
    number: int
    x: int
    y: int
    bar: int
    """Its cost against the dearest step's, as a width."""
    arrow: str
    """The path that leads to it."""
    detour: bool
    """It opens a plan that was made after a failure."""


@dataclass(frozen=True)
class Band:
    plan: int
    y: int
    cost: float
    boxes: tuple[Box, ...]


@dataclass(frozen=True)
class Diagram:
    bands: tuple[Band, ...]
    height: int
    width: int = WIDTH
    box_width: int = BOX_WIDTH
    box_height: int = BOX_HEIGHT


def draw(steps: Sequence[RunStep]) -> Diagram:
    dearest = max((step.tool.cost for step in steps), default=0) or 1
    bands: list[Band] = []
    y, failed = 0, None
    for plan, group in groupby(steps, lambda step: step.plan):
        rows = list(group)
        done = sum(box.step.status == RunStep.Status.SUCCEEDED for b in bands for box in b.boxes)
        boxes = tuple(_boxes(rows, done, y + _HEADING, dearest, failed))
        bands.append(Band(plan, y + _HEADING - 10, total(r.tool.cost for r in rows), boxes))
        failed = next((box for box in boxes if box.step.status == RunStep.Status.FAILED), None)
        y = boxes[-1].y + BOX_HEIGHT + _LINE_GAP
    return Diagram(tuple(bands), max(y - _LINE_GAP + _MARGIN, 0))


def _boxes(
    steps: Sequence[RunStep], done: int, top: int, dearest: float, failed: Box | None
) -> Iterator[Box]:
    """A new plan starts in the column of the step that it replaces."""
    previous = failed
    for index, step in enumerate(steps):
        line, column = divmod(done % _COLUMNS + index, _COLUMNS)
        x, y = _MARGIN + column * (BOX_WIDTH + _GAP), top + line * (BOX_HEIGHT + _LINE_GAP)
        bar = round((BOX_WIDTH - 24) * step.tool.cost / dearest)
        follows = previous and (not index or _follows(previous.step, step))
        arrow = _arrow(previous, x, y) if previous and follows else ""
        previous = Box(step, done + index + 1, x, y, bar, arrow, bool(failed) and not index)
        yield previous


def _follows(earlier: RunStep, step: RunStep) -> bool:
    """Steps that can run side by side have no arrow between them."""
    state = State(step.run.state, frozenset())
    return 1 not in free_to_start([earlier.tool, step.tool], state)


def _arrow(start: Box, x: int, y: int) -> str:
    if start.y == y:
        return f"M{start.x + BOX_WIDTH} {y + BOX_HEIGHT // 2}H{x - 2}"
    inset = BOX_WIDTH - 30  # clear of the band's heading
    bottom = start.y + BOX_HEIGHT
    return f"M{start.x + inset} {bottom}V{bottom + _LINE_GAP // 2 - 2}H{x + inset}V{y - 2}"
