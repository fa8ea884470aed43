"""A camera with no perspective, and which box it sees in each pixel."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from planner.scene.shapes import Box
from planner.scene.vectors import Rot, Triple, dot

View = Literal["top", "side", "angle"]

_PITCH = {"top": -90, "side": 0, "angle": -35}
_SMALLEST_SPAN = 300
_FILL = 0.8
_THINNEST = 0.75
"""Half the pixels that a box is given at least, so that a fence shows from far away."""
_EDGE_ON = 1e-4


@dataclass(frozen=True, slots=True)
class Camera:
    forward: Triple
    right: Triple
    up: Triple
    middle: Triple
    """What it looks at, along those three."""
    zoom: float
    """Pixels in a centimetre."""
    width: int
    height: int

    @classmethod
    def framing(
        cls, boxes: Sequence[Box], view: View, heading: float, width: int, height: int
    ) -> "Camera":
        forward, right, up = axes = Rot(_PITCH[view], heading, 0).axes()
        ends = [
            (
                min(dot(box.centre, axis) - box.reach(axis) for box in boxes),
                max(dot(box.centre, axis) + box.reach(axis) for box in boxes),
            )
            for axis in axes
        ]
        _, across, tall = (max(high - low, _SMALLEST_SPAN) for low, high in ends)
        a, b, c = ((low + high) / 2 for low, high in ends)
        zoom = _FILL * min(width / across, height / tall)
        return cls(forward, right, up, (a, b, c), zoom, width, height)

    def place(self, point: Triple) -> tuple[float, float]:
        return (
            self.width / 2 + (dot(point, self.right) - self.middle[1]) * self.zoom,
            self.height / 2 - (dot(point, self.up) - self.middle[2]) * self.zoom,
        )

    def shows(self, x: float, y: float) -> bool:
        return 0 <= x < self.width and 0 <= y < self.height

    def window(self, box: Box) -> tuple[slice, slice]:
        """The rows and columns that a box may cover."""
        x, y = self.place(box.centre)
        across, tall = (box.reach(axis) * self.zoom + 1 for axis in (self.right, self.up))
        return _between(y - tall, y + tall, self.height), _between(
            x - across, x + across, self.width
        )


def _between(low: float, high: float, most: int) -> slice:
    return slice(math.floor(min(max(low, 0), most)), math.ceil(min(max(high, 0), most)))


class Layer:
    """The nearest face in each pixel. Sorting whole boxes would fail on a floor or a long wall."""

    def __init__(self, camera: Camera, boxes: Iterable[tuple[int, Box]]) -> None:
        self._camera = camera
        shape = (camera.height, camera.width)
        self.depth: NDArray[np.float32] = np.full(shape, np.inf, np.float32)
        self.faces: NDArray[np.int32] = np.full(shape, -1, np.int32)
        """Three times a box's number, plus the axis of its face. Negative where there is none."""
        with np.errstate(all="ignore"):  # a box too large for these numbers is not drawn
            for number, box in boxes:
                self._add(number, box)

    def _add(self, number: int, box: Box) -> None:
        """Each pixel's ray is inside the box while it is between all three pairs of its faces."""
        camera = self._camera
        rows, columns = window = camera.window(box)
        x, y = camera.place(box.centre)
        across = np.arange(columns.start, columns.stop, dtype=np.float32) + np.float32(0.5 - x)
        up = np.float32(y - 0.5) - np.arange(rows.start, rows.stop, dtype=np.float32)[:, None]
        shape = (len(up), len(across))
        enters, leaves = np.full(shape, -np.inf, np.float32), np.full(shape, np.inf, np.float32)
        face = np.zeros(shape, np.int32)
        for index, (axis, half) in enumerate(zip(box.axes, box.half, strict=True)):
            speed = dot(camera.forward, axis)
            reach = max(half * camera.zoom, _THINNEST * math.sqrt(max(1 - speed**2, 0)))
            offset = across * dot(camera.right, axis) + up * dot(camera.up, axis)
            if abs(speed) < _EDGE_ON:
                leaves[np.abs(offset) > reach] = -np.inf
                continue
            middle, span = offset / -speed, reach / abs(speed)
            face[middle - span > enters] = number * 3 + index
            np.maximum(enters, middle - span, out=enters)
            np.minimum(leaves, middle + span, out=leaves)
        depth = enters + np.float32(
            (dot(box.centre, camera.forward) - camera.middle[0]) * camera.zoom
        )
        # By a margin, or two faces in one plane would speckle.
        seen = (enters <= leaves) & (depth < self.depth[window] - 0.01)
        np.copyto(self.depth[window], depth, where=seen)
        np.copyto(self.faces[window], face, where=seen)
