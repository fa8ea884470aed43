"""The plugin's engine package on the stand-in, in this process: the cases that need no server."""

import importlib
import sys
from pathlib import Path

import pytest

from tests.level import LEVEL_JSON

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
    return importlib.import_module("unreal._editor").Editor("Harbour.uproject", LEVEL_JSON)


@pytest.fixture
def run(engine, editor):
    def run(*actions, **batch):
        numbered = [{"index": index, **action} for index, action in enumerate(actions)]
        usual = {"project": "Harbour", "mapName": LEVEL_JSON["mapName"], "title": "Edit"}
        return engine.run({**usual, "actions": numbered, **batch})

    return run


@pytest.fixture
def described(engine, editor):
    return lambda: {actor["label"]: actor for actor in map(engine.describe, engine.all_actors())}


@pytest.fixture
def attach(engine, unreal, editor, monkeypatch):
    """Makes one actor follow the moves of another."""
    actors, parents = {actor.get_actor_label(): actor for actor in engine.all_actors()}, {}
    move = unreal.Actor.set_actor_location

    def move_with_children(actor, to, sweep, teleport):
        shift = to - actor.get_actor_location()
        move(actor, to, sweep, teleport)
        for child in (child for child, parent in parents.items() if parent is actor):
            move_with_children(child, child.get_actor_location() + shift, sweep, teleport)

    def parent_of(actor):
        return parents.get(actor)

    def attach(child, to):
        parents[actors[child]] = actors[to]

    monkeypatch.setattr(unreal.Actor, "set_actor_location", move_with_children)
    monkeypatch.setattr(unreal.Actor, "get_attach_parent_actor", parent_of)
    return attach
