"""The plugin's engine package on the stand-in, in this process: the cases that need no server."""

import importlib
import sys
from pathlib import Path

import pytest

from tests.unreal_plugin.sample import LEVEL_JSON

PLUGIN = Path(__file__).parents[3] / "unreal_plugin/Callboard/Content/Python"
STANDIN = Path(__file__).parents[1] / "standin"


@pytest.fixture(scope="module")
def engine():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "dont_write_bytecode", True)
        patch.syspath_prepend(PLUGIN)
        patch.syspath_prepend(STANDIN)
        yield importlib.import_module("callboard_editor.engine")


@pytest.fixture
def unreal(engine):
    return importlib.import_module("unreal")


@pytest.fixture
def editor(engine):
    engine.blueprints.forget()
    return importlib.import_module("unreal._editor").Editor("Harbour.uproject", LEVEL_JSON)


@pytest.fixture
def run(engine, editor):
    def run(*actions, survey=None, **batch):
        numbered = [{"index": index, **action} for index, action in enumerate(actions)]
        usual = {"project": "Harbour", "mapName": LEVEL_JSON["mapName"], "title": "Edit"}
        return engine.run({**usual, "actions": numbered, **batch}, survey)

    return run


@pytest.fixture
def described(engine, editor):
    return lambda: {actor["label"]: actor for actor in map(engine.describe, engine.all_actors())}
