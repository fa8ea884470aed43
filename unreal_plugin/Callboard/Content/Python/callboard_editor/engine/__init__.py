"""The only code that reads or edits the level. Call it on the game thread.

What it takes and gives is plain data in the server's level-file format, safe to hand to another
thread. The one exception is the handle of an actor, which is only good for `describe`.
"""

from .batch import run
from .catalogue import assets
from .commands import COMMANDS
from .description import describe
from .level import (
    all_actors,
    is_mid_edit,
    is_playing,
    map_name,
    project,
    selected_actors,
    selection,
)
from .self_check import self_test
from .survey import Survey
from .viewport import NOT_DRAWN, screenshot

__all__ = [
    "COMMANDS",
    "NOT_DRAWN",
    "Survey",
    "all_actors",
    "assets",
    "describe",
    "is_mid_edit",
    "is_playing",
    "map_name",
    "project",
    "run",
    "screenshot",
    "selected_actors",
    "selection",
    "self_test",
]
