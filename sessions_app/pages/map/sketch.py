"""Lays out the small still drawing of a plan, with the same glyphs as the map."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from planner.scene.changes import Change
from sessions_app.pages.map.glyphs import GLYPHS
from sessions_app.pages.map.marks import Kind, Mark, kind_of, mark_of

WIDTH, HEIGHT = 320, 180
MOST_DRAWN = 48
_MOST_NAMED = 20
_MARGIN = 34
_SMALLEST_SPAN = 300
_SYMBOL = 20
_LETTER = 6

_Point = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Stroke:
    style: str
    path: str
    transform: str = ""


@dataclass(frozen=True, slots=True)
class Label:
    text: str
    x: int
    y: int


@dataclass(slots=True)
class Sketch:
    from_side: bool
    drawn: int
    scale_text: str
    scale_width: int
    strokes: list[Stroke] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)


class _Frame:
    """Fits the marks into the sketch, seen from above or from the side."""

    def __init__(self, marks: Sequence[Mark], from_side: bool) -> None:
        self.from_side = from_side
        boxes = [(*self._flat(mark), max(self._extent(mark)) / 2) for mark in marks]
        left, right = min(u - r for u, _, r in boxes), max(u + r for u, _, r in boxes)
        low, high = min(v - r for _, v, r in boxes), max(v + r for _, v, r in boxes)
        self.middle = ((left + right) / 2, (low + high) / 2)
        self.zoom = min(
            (WIDTH - 2 * _MARGIN) / max(right - left, _SMALLEST_SPAN),
            (HEIGHT - 2 * _MARGIN) / max(high - low, _SMALLEST_SPAN),
        )

    def _flat(self, mark: Mark) -> _Point:
        return mark.y, mark.z + mark.height * GLYPHS[mark.glyph].lift if self.from_side else mark.x

    def _extent(self, mark: Mark) -> _Point:
        if not self.from_side:
            return mark.width, mark.length
        yaw = math.radians(mark.yaw)
        return abs(mark.width * math.cos(yaw)) + abs(mark.length * math.sin(yaw)), mark.height

    def place(self, mark: Mark) -> _Point:
        u, v = self._flat(mark)
        return (
            WIDTH / 2 + (u - self.middle[0]) * self.zoom,
            HEIGHT / 2 - (v - self.middle[1]) * self.zoom,
        )

    def size(self, mark: Mark) -> _Point:
        if GLYPHS[mark.glyph].size is None:
            return _SYMBOL, _SYMBOL
        across, up = self._extent(mark)
        return max(across * self.zoom, 6), max(up * self.zoom, 6)

    def outline(self, mark: Mark, style: str) -> Stroke:
        glyph, (x, y), (across, up) = GLYPHS[mark.glyph], self.place(mark), self.size(mark)
        angle = mark.yaw if glyph.turns and not self.from_side else 0
        return Stroke(
            f"glyph tone-{glyph.tone} {style}",
            glyph.side if self.from_side else glyph.top,
            f"translate({x:.1f} {y:.1f}) rotate({angle}) scale({across / 100:.3f} {up / 100:.3f})",
        )


def sketch(changes: Sequence[Change]) -> Sketch | None:
    """None if no changed actor has a known place."""
    placed = [(kind_of(c), mark_of(c.before), mark_of(c.after)) for c in _sample(changes)]
    if not placed:
        return None
    # From above, a lift would look like nothing at all.
    moves = [(old, new) for kind, old, new in placed if kind == "moved" and old and new]
    climb = sum(abs(new.z - old.z) for old, new in moves)
    from_side = climb > sum(math.hypot(new.x - old.x, new.y - old.y) for old, new in moves)
    frame = _Frame([mark for _, *pair in placed for mark in pair if mark], from_side)
    bar = _round_length(70 / frame.zoom)
    text = f"{bar / 100:,.0f} m" if bar >= 100 else f"{bar:g} cm"
    drawing = Sketch(from_side, len(placed), text, round(bar * frame.zoom))
    for kind, old, new in placed:
        drawing.strokes += _strokes(frame, kind, old, new)
        if len(placed) <= _MOST_NAMED and (mark := new or old):
            _label(drawing.labels, frame, mark)
    return drawing


def _sample(changes: Sequence[Change]) -> list[Change]:
    """Those to draw. Of too many, an even spread of each kind keeps the shape of the whole."""
    kinds = defaultdict[Kind, list[Change]](list)
    for change in changes:
        if any(actor and actor.location is not None for actor in (change.before, change.after)):
            kinds[kind_of(change)].append(change)
    drawn: list[Change] = []
    for done, group in enumerate(sorted(kinds.values(), key=len)):
        share = min(len(group), (MOST_DRAWN - len(drawn)) // (len(kinds) - done))
        drawn += (group[place * len(group) // share] for place in range(share))
    return drawn


def _strokes(frame: _Frame, kind: Kind, old: Mark | None, new: Mark | None) -> list[Stroke]:
    strokes = [frame.outline(old, "is-deleted" if kind == "deleted" else "")] if old else []
    if new and (old is None or new[2:] != old[2:]):
        strokes.append(frame.outline(new, f"is-ghost is-{kind}"))
    if kind == "moved" and old and new and math.dist(frame.place(old), frame.place(new)) > 2:
        return [*strokes, _arrow(frame.place(old), frame.place(new), max(frame.size(new)) / 2 + 2)]
    mark = new or old
    assert mark is not None
    x, y = frame.place(mark)
    corner = min(max(frame.size(mark)) / 2 + 5, _MARGIN * 2)
    if kind != "deleted":
        x, y = x + corner, y - corner
    return [*strokes, Stroke(f"sign is-{kind}", SIGNS[kind], f"translate({x:.1f} {y:.1f})")]


SIGNS: dict[Kind, str] = {
    "moved": "M-7 0H7M2-4L7 0L2 4",
    "turned": "M4 4A5.6 5.6 0 1 1 5-2.5M6-7V-2H1",
    "changed": "M0-5L5 4H-5Z",
    "new": "M-5 0H5M0-5V5",
    "deleted": "M-6-6L6 6M6-6L-6 6",
}


def _arrow(start: _Point, end: _Point, edge: float) -> Stroke:
    """It stops at the ghost's edge where there is room, so that its head stands clear."""
    length = math.dist(start, end)
    short = edge if length > edge + 12 else 0
    angle = math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))
    return Stroke(
        "sign is-moved",
        f"M{short - length:.1f} 0H0M-6-4L0 0L-6 4",
        f"translate({end[0]:.1f} {end[1]:.1f}) rotate({angle:.1f}) translate({-short:.1f})",
    )


def _label(labels: list[Label], frame: _Frame, mark: Mark) -> None:
    """Name the mark from above, unless another name is in the way."""
    text = mark.label if len(mark.label) <= 20 else mark.label[:19] + "…"
    (x, y), half = frame.place(mark), len(text) * _LETTER / 2
    x = min(max(x, half + 4), WIDTH - half - 4)
    y = max(y - max(frame.size(mark)) / 2 - 13, 12)
    if all(abs(o.y - y) > 12 or abs(o.x - x) > half + len(o.text) * _LETTER / 2 for o in labels):
        labels.append(Label(text, round(x), round(y)))


def _round_length(most: float) -> float:
    power = 10.0 ** math.floor(math.log10(most))
    return next((power * step for step in (5, 2) if power * step <= most), power)
