"""Plans that lean on what the plugin tells the server: GUIDs, and the names of new actors."""

import math

import pytest

from tests.plugin import edit
from tests.unreal_plugin.harness import eventually
from tests.unreal_plugin.sample import LEVEL_JSON

UP = {"x": 0, "y": 0, "z": 50}


def commands_of(relay):
    return [[action["command"] for action in batch["actions"]] for batch in relay.batches()]


def test_an_actor_that_takes_a_freed_name_is_not_deleted_in_its_place(editor, desk, relay):
    editor.freeze()
    session = desk.ask("delete Fence_01")
    desk.approve(session)
    eventually(relay.batches)
    twin = editor.actor("Fence_01")
    editor.delete("Fence_01")
    editor.add(twin)
    editor.freeze(False)
    assert desk.finish(session)["status"] == "failed"
    assert editor.actor("Fence_01") == twin


def test_a_later_batch_edits_what_an_earlier_one_created(editor, desk, relay):
    session = desk.propose(
        edit("spawnActor", names=(), actorClass="PointLight", count=2, label="Lamp"),
        edit("modifyActor", names=["new:2"], deltaLocation=UP),
    )
    session = desk.finish(session)
    assert (session["status"], session["differences"]) == ("completed", [])
    assert len(relay.batches()) == 2
    assert [editor.actor(label)["location"][2] for label in ("Lamp_01", "Lamp_02")] == [0, 50]
    assert desk.undo(session)["status"] == "completed"
    assert editor.actors() == LEVEL_JSON["actors"]


def test_copies_get_labels_that_are_free(editor, desk):
    assert desk.do("duplicate Crate_01 3 times")["differences"] == []
    labels = [actor["label"] for actor in editor.actors()]
    assert len(set(labels)) == len(LEVEL_JSON["actors"]) + 3


@pytest.mark.proof
def test_a_large_ring_and_its_undo_are_one_action_each(editor, desk, relay):
    rock = editor.actor("Rock_Small")
    rocks = [
        {**rock, "name": f"R_{n}", "label": f"Rock_{n}", "location": [n, 0, 0]} for n in range(120)
    ]
    editor.open_map({"mapName": "L_Rocks", "actors": rocks})
    editor.select_all()
    desk.sees(editor)
    before = editor.actors()
    session = desk.do("arrange them in a circle with radius 2000", overLimit="ask")
    places = [actor["location"] for actor in editor.actors()]
    assert math.dist(places[0], places[60]) == pytest.approx(4000, abs=0.1)
    assert desk.undo(session, overLimit="ask")["status"] == "completed"
    assert commands_of(relay) == [["scene.setActors"]] * 2
    assert editor.actors() == before
