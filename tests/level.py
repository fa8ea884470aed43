"""The sample level, as a registered editor or the stock plugin would show it."""

import json
from importlib.resources import files

from planner.scene.commands import COMMANDS, COMMON, Tier, names_in
from planner.scene.context import Context
from planner.scene.level_file import LevelFile
from planner.scene.scene import Scene

LEVEL_JSON = json.loads(files("sessions_app.levels").joinpath("sandbox_level.json").read_bytes())
WITH_LIGHTING = names_in(Tier.COMMON, Tier.LIGHTING)


def sample_level():
    return LevelFile.model_validate(LEVEL_JSON).to_level()


def name_of(label):
    return next(actor["name"] for actor in LEVEL_JSON["actors"] if actor["label"] == label)


def plugin_context(*labels, **extra):
    """The context that the stock plugin sends with these actors selected."""
    selection = [
        {
            **{key: actor[key] for key in ("name", "label", "class")},
            "location": dict(zip("xyz", actor["location"], strict=True)),
            "rotation": dict(zip(("pitch", "yaw", "roll"), actor["rotation"], strict=True)),
            "scale": dict(zip("xyz", actor["scale"], strict=True)),
            "components": [{"name": c["name"], "class": c["class"]} for c in actor["components"]],
        }
        for actor in LEVEL_JSON["actors"]
        if actor["label"] in labels
    ]
    return {
        "selectionNames": [actor["name"] for actor in selection],
        "selection": selection,
        "level": {"mapName": LEVEL_JSON["mapName"], "levelName": LEVEL_JSON["levelName"]},
        **extra,
    }


def plugin_scene(*labels, commands=COMMON, **extra):
    """Only the selection is known."""
    return Scene.of(Context.model_validate(plugin_context(*labels, **extra)), commands)


def whole_scene(*labels, commands=COMMANDS, **extra):
    """The whole level is known, and the editor runs every command."""
    context = Context.model_validate({"selectionNames": labels, **extra})
    return Scene.of(context, commands, sample_level())
