"""Commands for the editor's own view. They change no actor."""

from __future__ import annotations

from .. import level, viewport
from ..edit import Edit
from ..targets import Targets
from .base import Params, Step


def select(params: Params, targets: Targets) -> Step:
    names = list(level.by_name(targets.of(params)))

    def step(edit: Edit) -> None:
        edit.selection = names

    return step


def focus(params: Params, targets: Targets) -> Step:
    actors = targets.of(params)
    viewport.camera()
    return lambda _: viewport.look_at(actors)
