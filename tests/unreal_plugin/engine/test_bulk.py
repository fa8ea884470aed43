"""The commands that carry an entry for each actor."""

import pytest

from tests.unreal_plugin.engine.actions import GOLD, MESH, ROCK, act, set_actors, spawn_actors

PLACED = {"location": [1, 2, 3], "rotation": [10, 20, 30], "scale": [1, 2, 3]}
FILED = {"label": "Hero", "tags": ["B", "A"], "folder": "Props/New"}
ACTOR_VALUES = {
    "Bench": PLACED,
    "Crate_01": FILED,
    "Crate_02": {"tags": [], "folder": ""},
    "Torch_01": {"color": "#102030", "intensity": 0},
    "Sun": {"intensity": 3},
    "HeightFog": {"density": 0.5},
    "GlobalPPV": {"exposureCompensation": -2},
}
COMPONENT_VALUES = {
    "Statue": {"name": MESH, "mesh": ROCK, "materials": [GOLD]},
    "Table": {"name": MESH, "mesh": "", "materials": [""]},
    "BP_Door": {"name": "DoorMesh", "visible": False, "materials": [GOLD], "relative": PLACED},
}
EVERY_VALUE = set_actors(
    *({"name": name, **values} for name, values in ACTOR_VALUES.items()),
    *({"name": name, "components": [part]} for name, part in COMPONENT_VALUES.items()),
)


def on_mesh(name, **values):
    return {"name": name, "components": [{"name": MESH, **values}]}


def test_each_actor_gets_its_own_values_and_keeps_the_rest(editor, run, described):
    wanted, before = described(), editor.actors()
    for label, values in ACTOR_VALUES.items():
        wanted[label] |= values
    for label, values in COMPONENT_VALUES.items():
        next(c for c in wanted[label]["components"] if c["name"] == values["name"]).update(values)
    result = run(EVERY_VALUE)
    assert wanted["BP_Door"].pop("bounds") != described()["BP_Door"]["bounds"]
    wanted["BP_Door"]["bounds"] = editor.actor("BP_Door")["bounds"]
    assert list(described().values()) == list(wanted.values())
    assert result["actors"] == [wanted[label] for label in (*ACTOR_VALUES, *COMPONENT_VALUES)]
    editor.undo()
    assert editor.actors() == before


def test_an_actors_old_description_puts_it_back(run, described):
    before = described()
    assert run(EVERY_VALUE)["outcome"] == "applied"
    entries = [
        {k: v for k, v in a.items() if k not in ("guid", "class", "bounds")}
        for a in before.values()
    ]
    unmoved = {"location": [0, 0, 0], "rotation": [0, 0, 0], "scale": [1, 1, 1]}
    unsaid = [
        {"name": "Torch_01", "color": "#FFFFFF"},
        {"name": "BP_Door", "components": [{"name": "DoorMesh", "relative": unmoved}]},
    ]
    assert run(set_actors(*unsaid, *entries))["outcome"] == "applied"
    assert described() == before


@pytest.mark.parametrize(
    "call", ["set_actor_transform", "set_folder_path", "set_static_mesh", "set_material"]
)
def test_a_failure_part_way_leaves_no_trace(editor, run, call):
    before = editor.actors()
    editor.fail(call, "Locked")
    result = run(EVERY_VALUE)
    assert (result["outcome"], result["message"]) == ("failed", "Locked")
    assert (editor.actors(), editor.undo_titles()) == (before, [])


def test_white_is_a_colour_and_null_is_no_value(run, described):
    torch = described()["Torch_01"]
    assert run(set_actors({"name": "Torch_01", "color": "#102030"}))["actors"] != [torch]
    result = run(set_actors({"name": "Torch_01", "color": "#FFFFFF", "location": None}))
    assert result["actors"] == [torch]


def test_only_the_slots_that_differ_are_loaded_and_written(editor, run, described):
    first, _ = described()["Market Stall"]["components"][0]["materials"]
    editor.fail("set_material", "a second slot was written", after=1)
    editor.fail("load_asset", "a second material was loaded", after=1)
    result = run(set_actors(on_mesh("Market Stall", materials=[first, GOLD])))
    assert result["actors"][0]["components"][0]["materials"] == [first, GOLD]


def test_a_slot_that_would_show_its_meshs_material_cannot_be_emptied(editor, run):
    before = editor.actors()
    result = run(set_actors(on_mesh("Statue", materials=[""])))
    assert (result["outcome"], editor.actors()) == ("failed", before)
    assert "Ask for that one: /Engine/EngineMaterials/WorldGridMaterial" in result["message"]


def test_a_new_mesh_brings_its_slots(run, described):
    mesh = described()["Market Stall"]["components"][0]["mesh"]
    (statue,) = run(set_actors(on_mesh("Statue", materials=[GOLD, GOLD], mesh=mesh)))["actors"]
    assert statue["components"][0]["materials"] == [GOLD, GOLD]


def test_a_child_listed_before_its_parent_ends_where_it_is_listed(editor, run):
    editor.attach("Bench", to="Table")
    editor.attach("Table", to="Floor")
    places = {"Bench": [1, 0, 0], "Floor": [0, 0, 300], "Table": [0, 20, 0]}
    run(set_actors(*({"name": name, "location": place} for name, place in places.items())))
    assert {name: editor.actor(name)["location"] for name in places} == places


def test_each_entry_makes_one_actor_in_order(editor, run):
    keg = {"meshPath": ROCK, "materialPath": GOLD.partition(".")[0], **PLACED, **FILED}
    lamp = {"class": "PointLight", "color": "#FF8000", "intensity": 2}
    result = run(spawn_actors(keg, lamp, {"class": "BP_Door_C"}))
    made = editor.actors()[-3:]
    assert result["created"] == [actor["name"] for actor in made]
    assert [actor["name"] for actor in result["actors"]] == result["created"]
    assert made[0].items() >= (PLACED | FILED).items()
    assert made[0]["components"][0].items() >= {"mesh": ROCK, "materials": [GOLD]}.items()
    assert made[1].items() >= lamp.items()
    assert (made[2]["label"], made[2]["location"]) == ("BP_Door", [0, 0, 0])


def test_each_class_and_asset_is_loaded_once_in_a_batch(editor, run):
    for call, allowed in {"load_asset": 2, "load_class": 1, "get_derived_class_names": 1}.items():
        editor.fail(call, f"{call} again", after=allowed)
    three = spawn_actors(*[{"meshPath": ROCK, "materialPath": GOLD}] * 3)
    assert len(run(three, three).get("created", ())) == 6


def test_a_value_that_a_new_actor_cannot_take_removes_them_all(editor, run):
    before = editor.actors()
    result = run(spawn_actors({}, {"class": "PointLight", "materialPath": GOLD}))
    assert (result["outcome"], editor.actors()) == ("failed", before)
    assert "A PointLight cannot have a mesh" in result["message"]


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        (set_actors({"name": "Nobody", "label": "A"}), "no actor called Nobody"),
        (set_actors({"name": "Bench", "intensity": 1}), "Bench is not a light"),
        (set_actors({"name": "Bench", "density": 1}), "Bench has no fog density"),
        (set_actors({"name": "Bench", "wings": 2}), "cannot set wings"),
        (set_actors(on_mesh("Bench", wings=2)), "cannot set wings"),
        (set_actors(on_mesh("Sun", visible=False)), "no component called"),
        (set_actors(on_mesh("Bench", mesh="/Game/No")), "no asset /Game/No"),
        (set_actors(on_mesh("Bench", materials=[ROCK])), "not a MaterialInterface"),
        (set_actors(on_mesh("Bench", materials=[GOLD, GOLD])), "no material slot 1"),
        (set_actors(on_mesh("Bench", relative=PLACED)), "is the root of Bench"),
        (spawn_actors({}, {"class": "Nothing"}), "no actor class Nothing"),
        (spawn_actors({}, {"materialPath": "/Game/No"}), "no asset /Game/No"),
        (spawn_actors({}, {"wings": 2}), "cannot set wings"),
        (act("duplicateActors", "Bench", count=2, labels=["A"]), "1 labels for 2 copies"),
    ],
)
def test_every_entry_is_checked_before_anything_is_changed(editor, run, action, reason):
    editor.fail("modify", "something was touched")
    result = run(set_actors({"name": "Floor", "label": "Ground"}), action)
    assert (result["outcome"], result["failedIndex"]) == ("failed", 1)
    assert reason in result["message"]
