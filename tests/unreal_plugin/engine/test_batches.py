"""Reading the level, and running a batch whole or not at all."""

import random
from dataclasses import replace

import pytest

from planner.scene import compare
from planner.scene.actors import loaded_actors
from planner.scene.commands import COMMANDS, Tier, names_in
from planner.scene.level_file import LevelFile
from tests.unreal_plugin.engine.actions import GOLD, PART, ROCK, UP, act
from tests.unreal_plugin.sample import LEVEL_JSON

EVERY_KIND = [
    act("modifyActor", "Crate_01", "Bench", **UP, scale={"x": 2, "y": 2, "z": 2}),
    act("modifyActor", "Statue", deltaRotation={"pitch": 10, "yaw": 20, "roll": 30}),
    act("spawnActor", actorClass="PointLight", count=2, color="#FF8000"),
    act("duplicateActors", "Bench", count=2),
    act("deleteActor", "Fence_01"),
    act("modifyComponent", "BP_Door", componentName="DoorMesh", visibility=False, **UP),
    act("setComponentStaticMesh", "Statue", meshPath=ROCK, **PART),
    act("setComponentMaterial", "Statue", materialPath=GOLD, **PART),
    act("addActorTag", "Bench", tag="Seat"),
    act("removeActorTag", "Crate_01", tag="cover"),
    act("setActorFolder", "Bench", folderPath=""),
    act("addActorLabelPrefix", "Statue", prefix="Old"),
    act("setDirectionalLightIntensity", "Sun", intensity=3),
    act("setFogDensity", "HeightFog", density=0.3),
    act("setPostProcessExposureCompensation", "GlobalPPV", exposureCompensation=-1),
    act("setLight", "Torch_01", color="#102030", intensity=2),
    act("renameActor", "Floor", label="Ground"),
]


def test_it_runs_every_command_that_an_editor_can(engine):
    assert set(engine.COMMANDS) == set(COMMANDS) - names_in(Tier.SANDBOX)


def test_a_level_reads_back_as_the_file_that_it_came_from(engine, described):
    read = LevelFile.model_validate({"actors": list(described().values()), **engine.assets()})
    original = LevelFile.model_validate(LEVEL_JSON)
    assert [replace(actor, guid=None) for actor in read.actors] == list(original.actors)
    assert set(read.mesh_paths) == set(original.mesh_paths)
    assert set(read.material_paths) == set(original.material_paths)
    assert set(read.actor_classes) >= set(original.actor_classes)


def test_assets_are_unknown_while_the_editor_is_finding_them(engine, editor):
    editor.load_assets()
    assert engine.assets() is None


def test_a_long_list_of_assets_keeps_the_projects_own(engine, editor, monkeypatch):
    editor.add_asset("/APlugin/M_First.M_First")
    monkeypatch.setattr(engine.catalogue, "MOST_LISTED", 3)
    assert [path[:6] for path in engine.assets()["materialPaths"]] == ["/Game/"] * 3


def test_a_deleted_actor_has_no_description(engine, editor):
    floor = engine.all_actors()[0]
    editor.delete("Floor")
    assert engine.describe(floor) is None


def test_one_broken_number_does_not_spoil_the_level(editor, described):
    editor.move("Bench", location=[float("nan"), float("inf"), 1e20])
    assert LevelFile.model_validate({"actors": list(described().values())})
    assert described()["Bench"]["location"] == [0, 1e12, 1e12]


def test_namesakes_in_sublevels_are_told_apart(editor, described, run):
    editor.add({**editor.actor("Bench"), "label": "Twin"}, sublevel="L_Cellar")
    bench, twin = described()["Bench"], described()["Twin"]
    assert twin["name"] == f"{bench['name']}@/Game/Maps/L_Cellar"
    assert run(act("deleteActor", twin["name"]))["removed"] == [twin["name"]]
    assert described()["Bench"] == bench


def test_a_batch_is_one_undo_step_and_keeps_the_selection(editor, run):
    editor.select("Bench")
    before, selected = editor.actors(), editor.selection()
    assert run(*EVERY_KIND)["outcome"] == "applied"
    assert (editor.undo_titles(), editor.selection()) == (["Callboard: Edit"], selected)
    editor.undo()
    assert editor.actors() == before


@pytest.mark.parametrize(
    ("call", "after", "index"),
    [
        ("set_actor_transform", 1, 0),
        ("set_actor_transform", 2, 1),
        ("spawn_actor_from_class", 1, 2),
        ("duplicate_actor", 1, 3),
        ("destroy_actor", 0, 4),
        ("set_static_mesh", 0, 6),
        ("set_material", 0, 7),
        ("set_folder_path", 0, 10),
        ("set_actor_label", 3, 16),
    ],
)
def test_a_failed_step_leaves_no_trace_and_gives_the_engines_reason(
    editor, run, call, after, index
):
    editor.select("Fence_01")
    before, selected = editor.actors(), editor.selection()
    editor.fail(call, "The level is locked", after=after)
    result = run(*EVERY_KIND)
    assert (result["outcome"], result["failedIndex"]) == ("failed", index)
    assert result["message"] == "The level is locked"
    assert (editor.actors(), editor.selection(), editor.undo_titles()) == (before, selected, [])


def test_actors_come_back_when_a_later_delete_fails(editor, run):
    editor.move("Statue", location=[1, 2, 3])
    before = editor.actors()
    editor.ignore("destroy_actor", False, after=1)
    result = run(act("modifyActor", "Bench", **UP), act("deleteActor", "Bench", "Floor"))
    assert (result["outcome"], result["message"]) == (
        "failed",
        "The editor refused to delete Floor.",
    )
    assert (editor.actors(), editor.undo_titles()) == (before, ["Move Actors"])


def test_the_outcome_is_unknown_if_old_values_cannot_be_restored(editor, run):
    editor.fail("set_actor_transform", "Locked", after=1, times=9)
    result = run(act("modifyActor", "Bench", "Statue", **UP))
    assert result["outcome"] == "unknown"
    assert result["message"].startswith("Locked")
    assert editor.undo_titles() == ["Callboard: Edit"]


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        (act("deleteActor", "Nobody"), "no actor called Nobody"),
        (act("addActorTag", "Bench", tag="Gone"), "no actor called Bench"),
        (act("deleteActor", target="selection"), "Nothing is selected"),
        (act("createActor", actorClass="PointLigth"), "no actor class PointLigth"),
        (act("spawnActor", actorClass="StaticMeshActor", meshPath="/Game/No"), "no asset /Game/No"),
        (act("setComponentStaticMesh", "Statue", meshPath=GOLD, **PART), "not a StaticMesh"),
        (act("setComponentStaticMesh", "Sun", meshPath=ROCK, **PART), "no component called"),
        (
            act("setComponentMaterial", "Statue", materialPath=GOLD, materialSlot=4, **PART),
            "no material slot 4",
        ),
        (act("setLight", "Statue", intensity=1), "Statue is not a light"),
        (act("setDirectionalLightIntensity", "Torch_01", intensity=1), "no sunlight intensity"),
        (act("setPostProcessExposureCompensation", "Sun", exposureCompensation=1), "no exposure"),
        (act("restoreActors"), "cannot run scene.restoreActors"),
        (act("renameActor", "Statue"), "sent no 'label'"),
    ],
)
def test_every_action_is_checked_before_the_first_one_runs(editor, run, action, reason):
    editor.fail("modify", "something was touched")
    result = run(act("modifyActor", "Floor", **UP), act("deleteActor", "Bench"), action)
    assert (result["outcome"], result["failedIndex"]) == ("failed", 2)
    assert reason in result["message"]


@pytest.mark.parametrize(
    "spelling",
    [
        "bp_door_c",
        "/Game/Blueprints/BP_Door",
        "/Game/Blueprints/BP_Door.BP_Door",
        "/Game/Blueprints/BP_Door.BP_Door_C",
    ],
)
def test_a_blueprint_is_found_by_name_or_path(run, spelling):
    (door,) = run(act("createActor", actorClass=spelling))["actors"]
    assert door["class"] == "BP_Door_C"


def test_a_blueprint_can_hold_the_exposure(editor, run):
    parts = [{"name": "Grade", "class": "PostProcessComponent"}]
    editor.add({"name": "Mood", "class": "BP_Mood_C", "components": parts})
    result = run(act("setPostProcessExposureCompensation", "Mood", exposureCompensation=-2))
    assert result["actors"][0]["exposureCompensation"] == -2


def test_a_child_moved_with_its_parent_moves_once(editor, run):
    editor.attach("Crate_01", to="Floor")
    result = run(act("modifyActor", "Crate_01", "Floor", **UP))
    assert [actor["location"][2] for actor in result["actors"]] == [50, 50]


def test_the_result_says_what_the_engine_did_and_not_what_was_asked(editor, run):
    editor.ignore("set_actor_transform", True)
    (bench,) = run(act("modifyActor", "Bench", **UP))["actors"]
    assert bench["location"][2] == 0


@pytest.mark.parametrize(
    ("batch", "ours"),
    [({"mapName": "L_Other"}, "L_HarbourYard"), ({"project": "Other"}, "Harbour")],
)
def test_work_for_somewhere_else_is_refused_naming_both(run, described, batch, ours):
    result = run(act("deleteActor", "Bench"), **batch)
    assert result["outcome"] == "refused"
    assert all(name in result["message"] for name in (ours, *batch.values()))
    assert "Bench" in described()


def test_work_is_refused_during_play(editor, run):
    editor.play()
    result = run(act("deleteActor", "Bench"))
    assert result["outcome"] == "refused"
    assert "Play in Editor" in result["message"]


def test_targets_edited_since_the_preview_are_reported_and_left_alone(editor, run, described):
    bench, statue = described()["Bench"], described()["Statue"]
    editor.move("Bench", location=[1, 2, 3])
    editor.delete("Statue")
    result = run(act("deleteActor", "Bench", "Statue"), expected=[bench, statue])
    assert (result["outcome"], result["removed"]) == ("stale", [statue["name"]])
    assert result["actors"] == [described()["Bench"]]


@pytest.mark.parametrize(
    ("previewed", "outcome"),
    [
        ({"rotation": [0, -270, 0]}, "applied"),
        ({"rotation": [180, -90, 180]}, "applied"),
        ({"scale": [1.00001, 1, 1]}, "applied"),
        ({"rotation": [0, 90, 1]}, "stale"),
        ({"tags": ["Other"]}, "stale"),
    ],
)
def test_only_a_real_difference_makes_a_preview_stale(editor, run, described, previewed, outcome):
    editor.move("Bench", rotation=[0, 90, 0], scale=[1, 1, 1])
    expected = [described()["Bench"] | previewed]
    assert run(act("deleteActor", "Bench"), expected=expected)["outcome"] == outcome


@pytest.mark.parametrize(
    ("previewed", "tolerances"),
    [
        ({"location": [1000.5, 0, 0]}, {"centimetres": 1}),
        ({"location": [1000.5, 0, 0]}, {"share": 0.001}),
        ({"rotation": [89, 0.5, 0]}, {"degrees": 1}),
        ({"rotation": [90, 0, 0]}, {"degreesAtAPole": 1.5}),
        ({"rotation": [88, 0, 0]}, {"degreesAtAPole": 1.5}),
        ({"scale": [1.05, 1, 1]}, {"other": 0.1}),
    ],
)
def test_a_batch_says_what_counts_as_noise(editor, run, described, previewed, tolerances):
    editor.move("Bench", location=[1000, 0, 0], rotation=[89, 0, 0], scale=[1, 1, 1])
    delete, expected = act("deleteActor", "Bench"), [described()["Bench"] | previewed]
    assert run(delete, expected=expected)["outcome"] == "stale"
    assert run(delete, expected=expected, tolerances=tolerances)["outcome"] == "applied"


def test_an_actor_that_is_only_read_can_make_a_batch_stale(editor, run, described):
    expected = [described()["Bench"], described()["Table"]]
    editor.move("Table", location=[1, 2, 3])
    result = run(act("modifyActor", "Bench", **UP), expected=expected)
    assert (result["outcome"], result["actors"]) == ("stale", [described()["Table"]])
    assert described()["Bench"] == expected[0]


def test_a_new_actor_under_a_freed_name_is_not_the_one_that_was_previewed(editor, run, described):
    old, twin = described()["Bench"], editor.actor("Bench")
    editor.delete("Bench")
    editor.add(twin)
    result = run(act("deleteActor", old["name"]), expected=[old])
    assert (result["outcome"], result["removed"]) == ("stale", [])
    assert result["actors"] == [old | {"guid": editor.guid("Bench")}] != [old]

    del old["guid"]
    assert run(act("deleteActor", old["name"]), expected=[old])["outcome"] == "applied"


def test_the_guid_is_the_instances_where_the_engine_has_one(
    engine, unreal, editor, described, monkeypatch
):
    editor.add({"name": "Keg", "class": "StaticMeshActor"}, sublevel="L_Cellar")
    instance = engine.all_actors()[-1].actor_instance_guid.to_string()
    assert described()["Keg"]["guid"] == instance != editor.guid("Keg")
    assert described()["Bench"]["guid"] == editor.guid("Bench")
    monkeypatch.delattr(unreal.Actor, "actor_instance_guid")
    assert described()["Keg"]["guid"] == editor.guid("Keg")


def test_the_plugin_and_the_server_agree_on_what_is_noise(engine):
    chance, verdicts = random.Random(1), []
    for _ in range(300):
        turn = [chance.choice([-90, 0, 30, 90]), chance.uniform(-180, 180), 10]
        one = {"name": "A", "location": [5, 0, 0], "rotation": turn, "scale": [1, 1, 1]}
        key, noise = chance.choice(["location", "rotation", "scale"]), 10 ** chance.uniform(-5, 0)
        other = one | {key: [number + chance.uniform(-noise, noise) for number in one[key]]}
        verdicts.append(compare.alike(*loaded_actors([one, other])))
        assert engine.compare.alike(one, other) == verdicts[-1], (one, other)
    assert set(verdicts) == {True, False}


def test_the_self_test_tries_every_command_and_leaves_no_trace(engine, editor):
    editor.select("Bench")
    before, selected = editor.actors(), editor.selection()
    report = engine.self_test()
    assert {f"ok {command}" for command in engine.COMMANDS} < set(report)
    assert report[-1].startswith("ok")
    assert (editor.actors(), editor.selection(), editor.undo_titles()) == (before, selected, [])


def test_the_self_test_names_a_command_that_the_engine_ignores(engine, editor):
    before = editor.actors()
    editor.ignore("set_material")
    failed = [line.partition(":")[0] for line in engine.self_test() if line.startswith("FAILED")]
    assert failed == ["FAILED scene.setComponentMaterial", "FAILED"]
    assert editor.actors() == before
