"""The stand-in sets the engine's traps. Otherwise the plugin's tests would prove little."""

import importlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.unreal_plugin.sample import LEVEL_JSON


@pytest.fixture
def unreal(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).with_name("standin"))
    return importlib.import_module("unreal")


@pytest.fixture
def editor(unreal, tmp_path):
    return importlib.import_module("unreal._editor").Editor(tmp_path / "G.uproject", LEVEL_JSON)


@pytest.fixture
def floor(unreal, editor):
    return unreal.get_editor_subsystem(unreal.EditorActorSubsystem).get_all_level_actors()[0]


def test_it_refuses_calls_off_the_game_thread(unreal, editor, floor):
    calls = [floor.get_actor_location, unreal.Paths.project_dir, lambda: unreal.log(floor.tags)]
    with ThreadPoolExecutor(1) as pool:
        for call in calls:
            with pytest.raises(RuntimeError, match="outside the main game thread"):
                pool.submit(call).result()
    assert editor.off_thread_calls() == ["get_actor_location", "project_dir", "tags"]


def test_undo_restores_only_objects_that_were_modified(unreal, editor, floor):
    with unreal.ScopedEditorTransaction("Edit"):
        floor.modify()
        floor.set_actor_label("Ground")
        floor.set_actor_location(unreal.Vector(1, 2, 3), False, True)
    editor.undo()
    assert editor.actor("Floor")["location"] == [1, 2, 3]


def test_cancelling_rolls_nothing_back(unreal, editor, floor):
    with unreal.ScopedEditorTransaction("Edit") as transaction:
        floor.modify()
        floor.set_actor_label("Ground")
        transaction.cancel()
    assert (floor.get_actor_label(), editor.undo_titles()) == ("Ground", [])


def test_a_rotator_begins_with_roll_and_comes_back_normalised_and_noisy(unreal, editor, floor):
    floor.set_actor_rotation(unreal.Rotator(10, 20, 270), True)
    assert editor.actor("Floor")["rotation"] == [20, -90, 10]
    assert floor.get_actor_rotation().pitch != 20
