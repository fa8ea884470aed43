"""Finds what lies in a part of the level without looking at the rest."""

import math
from collections.abc import Iterable, Iterator
from heapq import merge
from typing import NamedTuple

from planner.scene.actors import Actor
from planner.scene.shapes import Box
from planner.scene.vectors import Triple

_LOOSE = 64


class Placed(NamedTuple):
    actor: Actor
    box: Box | None
    """None if it is not solid, or its size is not known."""
    low: Triple
    high: Triple
    """With `low`, encloses its box and its pivot."""

    @classmethod
    def of(cls, actor: Actor, box: Box | None) -> "Placed":
        x, y, z = actor.location or (0.0, 0.0, 0.0)
        if box is None:
            return cls(actor, None, (x, y, z), (x, y, z))
        low = (min(x, box.low[0]), min(y, box.low[1]), min(z, box.low[2]))
        return cls(actor, box, low, (max(x, box.high[0]), max(y, box.high[1]), max(z, box.high[2])))


def _highest_first(placed: Placed) -> float:
    return -placed.high[2]


class _Tree:
    def __init__(self, entries: list[Placed]) -> None:
        import numpy  # these two are slow to import, and a small level never needs them
        import shapely

        self.entries = sorted(entries, key=_highest_first)
        self._low = numpy.array([each.low for each in self.entries])
        self._high = numpy.array([each.high for each in self.entries])
        self._box = shapely.box
        self._tree = shapely.STRtree(shapely.box(*self._low.T[:2], *self._high.T[:2]))

    def within(self, low: Triple, high: Triple) -> Iterator[Placed]:
        found = self._tree.query(self._box(low[0], low[1], high[0], high[1]))
        if len(found) > _LOOSE:
            found = found[(self._low[found, 2] <= high[2]) & (self._high[found, 2] >= low[2])]
        found.sort()
        return map(self.entries.__getitem__, found.tolist())


class Space:
    """An index that can grow. An R-tree cannot, so it keeps a few, and merges those of one size."""

    def __init__(self, entries: Iterable[Placed] = ()) -> None:
        self._trees: list[_Tree] = []
        self._loose = list(entries)
        self._plant()

    def add(self, placed: Placed) -> None:
        self._loose.append(placed)
        self._plant()

    def within(self, low: Triple, high: Triple) -> Iterator[Placed]:
        """Whatever may reach into this block, highest first."""
        (a, b, c), (x, y, z) = low, high
        loose = [
            e
            for e in self._loose
            if e.low[0] <= x and e.high[0] >= a and e.low[1] <= y and e.high[1] >= b
        ]
        found: list[Iterable[Placed]] = [tree.within(low, high) for tree in self._trees]
        found += [sorted(loose, key=_highest_first)] if loose else []
        ordered = found[0] if len(found) == 1 else highest_first(found)
        return (each for each in ordered if each.low[2] <= z and each.high[2] >= c)

    def _plant(self) -> None:
        if len(self._loose) > _LOOSE:
            entries, self._loose = self._loose, []
            while self._trees and len(self._trees[-1].entries) <= 16 * len(entries):
                entries = self._trees.pop().entries + entries
            self._trees.append(_Tree(entries))


def highest_first(groups: Iterable[Iterable[Placed]]) -> Iterator[Placed]:
    """Joins groups that are each in that order."""
    return merge(*groups, key=_highest_first)


def column(box: Box, *, top: float = math.inf) -> tuple[Triple, Triple]:
    """The block that holds all that lies over and under a box."""
    return (box.low[0], box.low[1], -math.inf), (box.high[0], box.high[1], top)
