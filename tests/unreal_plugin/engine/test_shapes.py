"""Bounds, parents and properties, and the editor's own ways of moving, copying and naming."""

import pytest

from tests.level import LEVEL_JSON as FILE
from tests.unreal_plugin.engine.actions import ROCK, UP, act, set_actors, spawn_actors
from tests.unreal_plugin.sample import HILL, LEVEL_JSON

TURN = {"deltaRotation": {"pitch": 0, "yaw": 90, "roll": 0}}


def having(name, **properties):
    return {"name": name, "properties": properties}


def fails_whole(editor, run, *actions):
    before = editor.actors()
    result = run(*actions)
    assert (result["outcome"], editor.actors(), editor.undo_titles()) == ("failed", before, [])
    return result["message"]


def test_each_property_of_the_sample_is_read_and_bounds_only_where_no_mesh_gives_them(described):
    read = described()
    for actor in FILE["actors"]:
        assert read[actor["label"]]["properties"].items() >= actor.get("properties", {}).items()
    assert [label for label in read if "bounds" in read[label]] == ["BP_Door", "BP_StreetLamp"]


def test_bounds_are_local_however_the_actor_stands(editor, run, described):
    editor.move("BP_Door", rotation=[10, 33, 0], scale=[3, 3, 4])
    run(act("modifyComponent", "BP_Door", componentName="DoorMesh", **TURN))
    assert described()["BP_Door"]["bounds"] == {"min": [-45, -55, 0], "max": [45, 55, 210]}


def test_a_blueprints_editable_variables_and_base_classes_are_listed(
    editor, unreal, described, run
):
    variables = {"bLit": True, "Burn Time": 3, "Owner": "Inn", "Secret": 1.5}
    editor.add({"name": "Fire", "class": "BP_Fire_C", "properties": variables})
    unreal.load_class(None, "/Game/Blueprints/BP_Fire.BP_Fire_C")._type = unreal.PointLight
    editor.keep_to_the_class("Fire", "Secret")
    fire = described()["Fire"]
    assert fire["baseClasses"] == ["PointLight", "Light"]
    assert fire["properties"].keys() & variables == {"bLit", "Burn Time", "Owner"}
    assert "no property Secret" in fails_whole(editor, run, set_actors(having("Fire", Secret=2)))
    wrong = set_actors(having("Fire", **{"Owner": "Mill", "Burn Time": 2.5}))
    assert "Burn Time cannot be 2.5" in fails_whole(editor, run, wrong)


def test_a_blueprint_whose_variables_cannot_be_listed_is_still_described(editor, described):
    editor.fail("get_blueprint_generated_types", "It does not compile.")
    assert "IsLocked" not in described()["BP_Door"]["properties"]
    assert "It does not compile." in editor.log()[-1]


def test_a_null_property_is_skipped(run, described):
    bench = described()["Bench"]
    assert run(set_actors(having("Bench", castShadow=None, Gone=None)))["actors"] == [bench]


def test_a_rollback_puts_back_what_a_property_changed_with_it(editor, run):
    editor.attach("Bench", to="Table")
    movable = [
        having(name, mobility="Movable", collision="NoCollision") for name in ("Table", "Bench")
    ]
    changes = set_actors(*movable, having("Sun", temperature=3000))
    fails_whole(editor, run, changes, act("renameActor", "Floor", label="None"))
    assert editor.stored("Table", "use_default_collision")
    assert not editor.stored("Sun", "use_temperature")


@pytest.mark.parametrize(
    "action",
    [
        set_actors({"name": "Statue", "parent": "BP_Door"}),
        set_actors(having("Table", mobility="Movable")),
        set_actors(having("Crate_01", mobility="Static")),
        spawn_actors({"parent": "BP_Door"}),
    ],
)
def test_a_static_actor_cannot_hang_from_one_that_moves(editor, run, action):
    run(set_actors(having("Crate_01", mobility="Movable") | {"parent": "BP_Door"}))
    editor.attach("Bench", to="Table")
    before, result = editor.actors(), run(action)
    assert (result["outcome"], editor.actors()) == ("failed", before)
    assert "which is Static, hang from" in result["message"]


def test_the_read_back_has_every_descendant_that_the_outliner_lists(editor, run):
    for child, parent in (("Bench", "Table"), ("Statue", "Bench"), ("Crate_01", "Table")):
        editor.attach(child, to=parent)
    editor.unlist("Crate_01")
    moved = run(act("modifyActor", "Table", **UP))["actors"]
    assert {a["label"]: a["location"][2] for a in moved} == {
        "Table": 50,
        "Bench": 50,
        "Statue": 150,
    }


def test_a_child_comes_back_to_its_parent_when_a_delete_fails(editor, run):
    editor.attach("Bench", to="Table")
    editor.ignore("destroy_actor", False, after=1)
    fails_whole(editor, run, act("deleteActor", "Table", "Floor"))


def test_a_child_turned_with_its_parent_keeps_its_place(editor, run):
    editor.attach("Bench", to="Table")
    run(act("modifyActor", "Bench", "Table", **TURN))
    assert editor.actor("Bench")["location"] == [500, -400, 0]
    assert editor.actor("Bench")["rotation"] == [0, 90, 0]


def test_a_move_is_the_editors_own_and_is_drawn(editor, run):
    editor.lock("Table")
    assert "locked" in fails_whole(editor, run, act("modifyActor", "Bench", "Table", **UP))
    moves = editor.editor_moves("BP_Door")
    run(act("modifyActor", "BP_Door", **UP, **TURN))
    assert (editor.editor_moves("BP_Door") - moves, editor.redraws()) == (1, 1)


def test_a_new_actor_keeps_the_engines_label_in_a_partitioned_map(editor, run):
    editor.configure(partitioned=True)
    (light,) = run(act("createActor", actorClass="PointLight"))["actors"]
    assert ("_UAID_" in light["name"], light["label"]) == (True, "PointLight")


def test_a_new_lights_intensity_is_in_the_previews_units(editor, run):
    editor.configure(light_units="UNITLESS")
    lights = spawn_actors({"class": "PointLight"}, {"class": "PointLight", "intensity": 20})
    read = [(a["intensity"], a["properties"]["intensityUnits"]) for a in run(lights)["actors"]]
    assert read == [(5000, "Unitless"), (20, "Candelas")]


def test_a_copy_or_a_child_goes_to_its_originals_sublevel(editor, run):
    editor.add({"name": "Keg", "class": "StaticMeshActor"}, sublevel="L_Cellar")
    made = run(act("duplicateActors", "Keg"), spawn_actors({"parent": "Keg"}, {}))["created"]
    assert [name.endswith("@/Game/Maps/L_Cellar") for name in made] == [True, True, False]
    assert editor.current_level() == "L_HarbourYard"
    across = run(set_actors({"name": "Bench", "parent": "Keg"}))
    assert "in another sublevel" in across["message"]


def test_maps_of_one_name_are_told_apart(engine, editor, run):
    editor.open_map(LEVEL_JSON, folder="/Game/Old")
    assert engine.map_name() == "/Game/Old/L_HarbourYard"
    assert run(act("deleteActor", "Bench"))["outcome"] == "refused"


def test_a_label_that_the_engine_passes_over_is_refused(editor, run):
    assert '"None" as a label' in fails_whole(editor, run, act("renameActor", "Sun", label="None"))


def test_an_unused_exposure_is_not_reported_and_an_undo_leaves_it_unused(editor, run, described):
    editor.add({"name": "Mood", "class": "PostProcessVolume"})
    editor.stored("Mood", "settings").auto_exposure_bias = 4.0
    assert described()["Mood"]["exposureCompensation"] == 1
    for stops, overridden in ((-2, True), (1, False)):
        (mood,) = run(set_actors({"name": "Mood", "exposureCompensation": stops}))["actors"]
        assert mood["exposureCompensation"] == stops
        assert editor.stored("Mood", "settings").override_auto_exposure_bias is overridden
    assert editor.stored("Mood", "settings").auto_exposure_bias == 4


def test_focus_backs_the_camera_away_from_the_actors(editor, run):
    run({"command": "editor.focus", "params": {"actorNames": ["Statue"]}})
    x, y, z = editor.camera()  # it looks north and down
    assert (-400 < x < -55, y, z > 300, editor.undo_titles()) == (True, -1200, True, [])


def test_traces_pass_through_props_and_find_holes_beyond_the_landscape(engine, editor, described):
    editor.sculpt(HILL)
    editor.move("Statue", location=[3000, 0, 300])
    survey = engine.Survey()
    list(survey.review())
    list(survey.measure([{"min": [1000, -1000], "max": [3000, 1000]}], 3))
    landscape, measured = survey.news()["ground"]
    assert landscape == {"min": HILL["min"], "max": HILL["max"]}
    assert measured["heights"] == [[None] * 3, [0, 0, 0], [180, 220, 160]]
    assert "bounds" not in described()["Landscape_0"]


def test_a_batch_over_ground_that_has_just_been_sculpted_is_stale(engine, editor, run):
    editor.sculpt(HILL)
    survey = engine.Survey()
    list(survey.measure([{"min": [3000, 0], "max": [4000, 1000]}], 2))
    editor.sculpt(HILL | {"heights": [[0, 0], [9, 9]]})
    far, over = (spawn_actors({"meshPath": ROCK, "location": [x, 50, 0]}) for x in (0, 3100))
    outcomes = [run(action, survey=survey)["outcome"] for action in (far, over, over)]
    assert outcomes == ["applied", "stale", "applied"]
