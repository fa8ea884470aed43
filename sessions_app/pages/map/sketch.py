"""A plan as a card shows it: the server's picture, and the words that the page puts over it."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from planner.scene.changes import Change
from planner.scene.level import Level

if TYPE_CHECKING:
    from planner.scene.picture.prints import Print

WIDTH, HEIGHT = 480, 270
_MOST_DRAWN = 200
_LETTER = 10


@dataclass(frozen=True, slots=True)
class Sketch:
    picture: "Print"
    drawn: int

    @property
    def address(self) -> str:
        return f"data:image/png;base64,{b64encode(self.picture.png).decode()}"


def sketch(changes: Sequence[Change], level: Level, *, alone: bool) -> Sketch | None:
    """None if no changed actor has a known place."""
    placed = [c for c in changes if any(a and a.location is not None for a in (c.before, c.after))]
    if not placed:
        return None
    from planner.scene.picture import prints, staging

    drawn, shot = staging.sampled(placed, _MOST_DRAWN), staging.Shot(WIDTH, HEIGHT)
    # Those left out of a sample would pass for surroundings.
    stage = staging.of_changes(drawn, level, shot, alone=alone or len(drawn) < len(placed))
    return Sketch(prints.small(staging.thinned(stage, 2 * _MOST_DRAWN), _LETTER), len(drawn))
