"""A batch that edits the actors which its session creates."""

import pytest

from tests.unreal_plugin.engine.actions import GOLD, PART, UP, act, set_actors, spawn_actors


def test_new_actors_are_numbered_in_order_across_commands_and_batches(editor, run):
    earlier = run(spawn_actors({}), act("createActor", actorClass="PointLight"))["created"]
    result = run(
        act("duplicateActors", "Statue", "new:2", count=2),
        act("spawnActor", actorClass="SpotLight"),
        set_actors(*({"name": f"new:{n}", "label": f"N{n}"} for n in range(1, 8))),
        created=earlier,
    )
    made = [editor.actor(f"N{n}") for n in range(1, 8)]
    assert [actor["name"] for actor in made] == earlier + result["created"]
    assert "".join(actor["class"][:2] for actor in made) == "StPoStStPoPoSp"


def test_copies_take_the_labels_that_the_plan_gives(editor, run):
    x = editor.actor("Bench")["location"][0]
    offset = {"x": 10, "y": 0, "z": 0}
    copy = act("duplicateActors", "Statue", "Bench", count=2, offset=offset, labels=list("ABCD"))
    assert [editor.actor(name)["label"] for name in run(copy)["created"]] == list("ABCD")
    assert [editor.actor(label)["location"][0] for label in "CD"] == [x + 10, x + 20]


def test_an_actor_made_and_deleted_keeps_its_number(editor, run):
    result = run(
        spawn_actors({}),
        act("deleteActor", "new:1"),
        spawn_actors({}),
        act("renameActor", "new:2", label="Kept"),
    )
    gone, kept = result["created"]
    assert (result["removed"], editor.actor("Kept")["name"]) == ([gone], kept)


def test_an_old_actor_can_be_edited_with_a_new_one_and_deleted_afterwards(editor, run):
    bench = editor.actor("Bench")["name"]
    result = run(
        spawn_actors({}),
        act("renameActor", "Bench", label="Seat"),
        act("modifyActor", "new:1", "Bench", **UP),
        act("deleteActor", "Bench"),
    )
    assert (result["removed"], result["actors"][0]["location"]) == ([bench], [0, 0, 50])


def test_a_mesh_given_late_brings_its_slots_for_the_next_action(editor, run):
    mesh = editor.actor("Market Stall")["components"][0]["mesh"]
    run(
        spawn_actors({}),
        act("setComponentStaticMesh", "new:1", "Statue", meshPath=mesh, **PART),
        act("setComponentMaterial", "Statue", materialPath=GOLD, materialSlot=1, **PART),
    )
    assert editor.actor("Statue")["components"][0]["materials"][1] == GOLD


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        (act("setLight", "new:1", intensity=1), "is not a light"),
        (act("addActorTag", "new:3", tag="A"), "no actor called new:3"),
        (act("addActorTag", "new:0", tag="A"), "no actor called new:0"),
        (act("addActorTag", "new:2", tag="A"), "no actor called new:2"),
        (act("addActorTag", "Table", tag="A"), "no actor called Table"),
        (act("addActorTag", "new:1", "Table", tag="A"), "no actor called Table"),
    ],
)
def test_a_fault_that_is_found_late_leaves_no_trace(editor, run, action, reason):
    before = editor.actors()
    result = run(
        spawn_actors({}, {}),
        act("modifyActor", "new:1", "Bench", **UP),
        act("deleteActor", "new:2", "Table"),
        action,
    )
    assert (result["outcome"], result["failedIndex"]) == ("failed", 3)
    assert reason in result["message"]
    assert (editor.actors(), editor.undo_titles(), result.get("created")) == (before, [], None)


def test_an_earlier_batchs_actor_is_not_mistaken_for_one_with_its_name_as_a_label(editor, run):
    (name,) = run(spawn_actors({}))["created"]
    editor.delete(name)
    editor.add({"name": "Other", "class": "StaticMeshActor", "label": name})
    result = run(act("deleteActor", "new:1"), created=[name])
    assert result["message"] == f"The level has no actor called {name}."


def test_an_earlier_batchs_actor_is_compared_with_its_preview(editor, run):
    (made,) = run(spawn_actors({}))["actors"]
    batch = {"created": [made["name"]], "expected": [made | {"name": "new:1"}]}
    assert run(act("modifyActor", "new:1", **UP), **batch)["outcome"] == "applied"
    assert run(act("modifyActor", "new:1", **UP), **batch)["outcome"] == "stale"
