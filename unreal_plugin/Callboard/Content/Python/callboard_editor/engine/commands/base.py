"""What every command has in common."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import unreal

from ..edit import Edit
from ..targets import Targets

Params = dict[str, Any]
Step = Callable[[Edit], None]
Command = Callable[[Params, Targets], Step]

_Target = TypeVar("_Target")


def for_each(targets: Iterable[_Target], change: Callable[[Edit, _Target], None]) -> Step:
    """The step that makes one change to each target."""
    checked = list(targets)

    def step(edit: Edit) -> None:
        for target in checked:
            change(edit, target)

    return step


def vector(given: Params | None, times: int = 1) -> unreal.Vector:
    x, y, z = (given[axis] * times if given else 0.0 for axis in "xyz")
    return unreal.Vector(x, y, z)


def rotator(given: Params | None) -> unreal.Rotator:
    pitch, yaw, roll = (given[angle] if given else 0.0 for angle in ("pitch", "yaw", "roll"))
    return unreal.Rotator(pitch=pitch, yaw=yaw, roll=roll)
