"""Uneven ground, such as a landscape. It is no box, so it is known by its measured heights."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator, Field

from planner.scene.actors import as_json
from planner.wire.shapes import Number

TILE = 1600
"""Centimetres. An editor is asked to measure squares of this size."""
TILE_SAMPLES = 17

Tile = tuple[int, int]
_Row = Annotated[tuple[Number | None, ...], Field(min_length=2, max_length=257)]


def _is_a_grid(rows: tuple[_Row, ...]) -> tuple[_Row, ...]:
    if len(rows) < 2 or len(set(map(len, rows))) > 1:
        raise ValueError("must be at least two rows of one length")
    return rows


@as_json
@dataclass(frozen=True, slots=True)
class Ground:
    """A rectangle of it, from one [x, y] to another."""

    min: tuple[Number, Number]
    max: tuple[Number, Number]
    heights: (
        Annotated[tuple[_Row, ...], Field(max_length=257), AfterValidator(_is_a_grid)] | None
    ) = None
    """Evenly spaced, a row for each X. Null is a hole. Without them it is not measured yet."""

    def __post_init__(self) -> None:
        if self.min[0] >= self.max[0] or self.min[1] >= self.max[1]:
            raise ValueError("min must be less than max")

    def covers(self, x: float, y: float) -> bool:
        return self.min[0] <= x <= self.max[0] and self.min[1] <= y <= self.max[1]

    def height_at(self, x: float, y: float) -> float | None:
        """Between the four samples around a point that it covers."""
        assert self.heights is not None
        row, along_x = self._cell(0, x, len(self.heights))
        place, along_y = self._cell(1, y, len(self.heights[0]))
        (a, b), (c, d) = (each[place : place + 2] for each in self.heights[row : row + 2])
        if a is None or b is None or c is None or d is None:
            return None
        return (a + (b - a) * along_y) * (1 - along_x) + (c + (d - c) * along_y) * along_x

    def _cell(self, axis: int, value: float, samples: int) -> tuple[int, float]:
        steps = (value - self.min[axis]) / (self.max[axis] - self.min[axis]) * (samples - 1)
        index = min(int(steps), samples - 2)
        return index, steps - index


def tile_of(x: float, y: float) -> Tile:
    return int(x // TILE), int(y // TILE)


class Unmeasured(Exception):
    """A plan needs the ground in these tiles, or the sizes of these meshes, from the editor."""

    def __init__(self, tiles: Iterable[Tile] = (), meshes: Iterable[str] = ()) -> None:
        super().__init__("The editor has not measured the ground there. Ask again.")
        self.tiles, self.meshes = set(tiles), set(meshes)
