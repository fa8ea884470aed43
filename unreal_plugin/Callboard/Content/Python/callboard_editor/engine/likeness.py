"""Whether two descriptions of an actor say the same, allowing for the engine's arithmetic."""

from __future__ import annotations

import math
from collections.abc import Sequence

# No finer than the server's, or a preview that it takes for fresh would be stale here for ever.
_CENTIMETRES = 0.01
_DEGREES = 0.01
_DEGREES_AT_A_POLE = 0.1  # Unreal snaps a pitch this close to straight up or down
_OTHER_UNITS = 1e-4
_SHARE = 1e-6  # a 32-bit float has seven digits


def alike(one: object, other: object, key: str = "") -> bool:
    if isinstance(one, dict) and isinstance(other, dict):
        return all(alike(one.get(name), other.get(name), name) for name in {*one, *other})
    if isinstance(one, list) and isinstance(other, list):
        if key == "rotation":
            return _same_turn(one, other)
        return len(one) == len(other) and all(alike(a, b, key) for a, b in zip(one, other))
    if isinstance(one, (int, float)) and isinstance(other, (int, float)):
        tolerance = _CENTIMETRES if key == "location" else _OTHER_UNITS
        return math.isclose(one, other, rel_tol=_SHARE, abs_tol=tolerance)
    return one == other


def _same_turn(one: Sequence[float], other: Sequence[float]) -> bool:
    at_a_pole = any(abs(pitch % 180 - 90) < _DEGREES_AT_A_POLE for pitch in (one[0], other[0]))
    tolerance = math.radians(_DEGREES_AT_A_POLE if at_a_pole else _DEGREES)
    return all(abs(a - b) <= tolerance for a, b in zip(_axes(one), _axes(other)))


def _axes(rotation: Sequence[float]) -> tuple[float, ...]:
    """Where forward and up point. Different angles can mean one rotation, as 270 and -90 do."""
    (sp, cp), (sy, cy), (sr, cr) = ((math.sin(a), math.cos(a)) for a in map(math.radians, rotation))
    return (cp * cy, cp * sy, sp, -(cr * sp * cy + sr * sy), cy * sr - cr * sp * sy, cr * cp)
