"""Whether two descriptions of an actor say the same, allowing for the engine's arithmetic."""

from __future__ import annotations

import math
from collections.abc import Sequence

_TOLERANCES = {"location": 0.01, "scale": 1e-4}
_FINEST = 1e-6
_AXIS_TOLERANCE = math.radians(0.01)


def alike(one: object, other: object, key: str = "") -> bool:
    if isinstance(one, dict) and isinstance(other, dict):
        return all(alike(one.get(name), other.get(name), name) for name in {*one, *other})
    if isinstance(one, list) and isinstance(other, list):
        if key == "rotation":
            return math.dist(_axes(one), _axes(other)) <= _AXIS_TOLERANCE
        return len(one) == len(other) and all(alike(a, b, key) for a, b in zip(one, other))
    if isinstance(one, (int, float)) and isinstance(other, (int, float)):
        return math.isclose(one, other, rel_tol=_FINEST, abs_tol=_TOLERANCES.get(key, _FINEST))
    return one == other


def _axes(rotation: Sequence[float]) -> tuple[float, ...]:
    """Where forward and up point. Different angles can mean one rotation, as 270 and -90 do."""
    (sp, cp), (sy, cy), (sr, cr) = ((math.sin(a), math.cos(a)) for a in map(math.radians, rotation))
    return (cp * cy, cp * sy, sp, -(cr * sp * cy + sr * sy), cy * sr - cr * sp * sy, cr * cp)
