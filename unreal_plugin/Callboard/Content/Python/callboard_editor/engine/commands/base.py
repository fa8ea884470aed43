"""What every command has in common."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, TypeVar

import unreal

from ..edit import Edit
from ..level import CannotApply
from ..targets import Targets
from ..values import Value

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


def in_order(steps: Iterable[Step]) -> Step:
    return for_each(steps, lambda edit, step: step(edit))


def setting(actor: unreal.Actor, value: Value, new: object, part: str | None = None) -> Step:
    return lambda edit: edit.set(actor, value, new, part)


def given(params: Params) -> Params:
    """A copy without the nulls, which mean the same as a key that is absent."""
    return {key: value for key, value in params.items() if value is not None}


def require_known(entry: Params, keys: Collection[str]) -> None:
    """A value from a newer server must not be passed over in silence."""
    for key in entry:
        if key not in keys:
            raise CannotApply(f"This plugin cannot set {key}. Run callboard install-plugin again.")


def vector(axes: Params | None, times: int = 1) -> unreal.Vector:
    return listed_vector([axes[axis] * times if axes else 0.0 for axis in "xyz"])


def listed_vector(numbers: Sequence[float]) -> unreal.Vector:
    x, y, z = numbers
    return unreal.Vector(x, y, z)


def listed_rotator(angles: Sequence[float]) -> unreal.Rotator:
    pitch, yaw, roll = angles
    return unreal.Rotator(pitch=pitch, yaw=yaw, roll=roll)
