"""Has an editor measure what a plan needs: uneven ground, and meshes that it has not loaded.

The editor sends its measurements as changes to its level, and only then answers. It sends them
again when the ground is sculpted, so they are kept true as its actors are.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from planner.scene.ground import TILE, TILE_SAMPLES, Unmeasured
from planner.scene.level import CannotApply
from planner.scene.scene import Scene
from sessions_app.levels import questions
from sessions_app.levels.models import Editor
from sessions_app.levels.questions import Kind, NoAnswer

MOST_TILES = 256
MOST_MESHES = 100
WAIT_SECONDS = 20.0

_ROUNDS = 6
_Plan = TypeVar("_Plan")


class CannotMeasure(CannotApply):
    """The plan needs ground that the editor did not measure."""


def planned(
    editor: Editor | None, scene_now: Callable[[], Scene], plan: Callable[[Scene], _Plan]
) -> _Plan:
    """Plan, and plan again whenever that took a measurement. `editor` is kept up to date.

    Raises CannotMeasure for ground. A mesh that cannot be measured has an unknown size, which only
    some commands mind.
    """
    sizes_meshes = editor is not None and not questions.obstacle(editor, Kind.MEASURE)
    asked: set[str] = set()
    for _ in range(_ROUNDS):
        try:
            return plan(replace(scene_now(), sizes_meshes=sizes_meshes))
        except Unmeasured as need:
            assert editor is not None  # only a registered level has ground or asks for sizes
            if need.meshes & asked:
                sizes_meshes = False
                continue
            asked |= need.meshes
            try:
                _measure(editor, need)
            except NoAnswer as reason:
                if need.tiles:
                    raise CannotMeasure(f"The ground there is not measured. {reason}") from None
            editor.refresh_from_db()
    raise CannotMeasure("The editor has measured only part of what this needs. Ask again.")


def _measure(editor: Editor, need: Unmeasured) -> None:
    if len(need.tiles) > MOST_TILES:
        raise NoAnswer(
            f"It covers {len(need.tiles):,} squares of {TILE // 100} m, and one request may measure"
            f" {MOST_TILES}. Ask for a smaller area."
        )
    areas = [
        {"min": [x * TILE, y * TILE], "max": [(x + 1) * TILE, (y + 1) * TILE]}
        for x, y in sorted(need.tiles)
    ]
    wanted = {"areas": areas, "samples": TILE_SAMPLES, "meshes": sorted(need.meshes)[:MOST_MESHES]}
    questions.ask(editor, Kind.MEASURE, wanted, seconds=WAIT_SECONDS)
