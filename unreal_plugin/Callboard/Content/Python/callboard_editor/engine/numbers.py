"""The engine's numbers, vectors and boxes as a level file gives them."""

from __future__ import annotations

import math
from collections.abc import Iterable

import unreal

Bounds = dict[str, list[float]]

_LARGEST = 1e12


def single(number: float, digits: int = 7) -> float:
    """A 32-bit float as it was typed: 0.02, not 0.019999999552965164."""
    return rounded(float(f"{number:.{digits}g}"), 6)


def rounded(number: float, digits: int) -> float:
    # The server refuses a whole level for one number that is not finite, or is absurdly large.
    if math.isnan(number):
        return 0.0
    return round(max(-_LARGEST, min(number, _LARGEST)), digits) + 0.0


def placement(
    location: unreal.Vector, rotation: unreal.Rotator, scale: unreal.Vector
) -> dict[str, list[float]]:
    return {
        "location": [rounded(cm, 3) for cm in (location.x, location.y, location.z)],
        "rotation": [rounded(angle, 3) for angle in (rotation.pitch, rotation.yaw, rotation.roll)],
        "scale": [rounded(factor, 5) for factor in (scale.x, scale.y, scale.z)],
    }


def enclosing(points: Iterable[unreal.Vector]) -> Bounds:
    axes = list(zip(*([rounded(cm, 2) for cm in (p.x, p.y, p.z)] for p in points)))
    return {"min": [min(axis) for axis in axes], "max": [max(axis) for axis in axes]}


def ends(centre: unreal.Vector, extent: unreal.Vector) -> tuple[unreal.Vector, unreal.Vector]:
    """A box's least corner and its greatest."""
    low, high = (
        unreal.Vector(centre.x + extent.x * k, centre.y + extent.y * k, centre.z + extent.z * k)
        for k in (-1, 1)
    )
    return low, high
