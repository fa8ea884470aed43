"""A level with shapes, and short ways to edit one."""

import json
from pathlib import Path

from planner.scene.commands import COMMANDS
from planner.scene.level_file import LevelFile
from planner.scene.plan import Action
from planner.scene.preview import applied
from planner.scene.rehearsal import rehearse
from planner.scene.scene import Scene, Turn
from planner.scene.undo import undoing

YARD_JSON = json.loads((Path(__file__).parents[2] / "data" / "yard.json").read_bytes())
YARD = LevelFile.model_validate(YARD_JSON).to_level()


def layout(command, *names, **params):
    target = {"actorNames": list(names)} if names else {}
    return {
        "command": command if "." in command else f"layout.{command}",
        "params": target | params,
    }


def stored(actions):
    return [Action.model_validate_json(json.dumps(action.dump())) for action in actions]


def done(level, *actions):
    """The level once an editor has run what these come to."""
    scene = Scene(level, commands=frozenset(COMMANDS))
    steps = rehearse(map(Action.model_validate, actions), scene).steps
    return applied(stored(step.action for step in steps), level)


def undone(before, after):
    level = after.copy()
    level.created = []
    turn = Turn("", changes=after.changes_from(before))
    commands = undoing(turn, Scene(level, commands=frozenset(COMMANDS)))
    return done(level, *(Action.of(command).dump() for command in commands))
