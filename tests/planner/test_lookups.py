import json
from dataclasses import replace
from importlib.resources import files

import jsonschema
import pytest
from pydantic import ValidationError

from planner.scene import lookups, reference
from planner.scene.commands import COMMANDS, LAYOUTS, Tier
from planner.scene.level import CannotApply, Level
from planner.scene.level_file import LevelFile
from planner.scene.plan import Action
from planner.scene.rehearsal import rehearse
from planner.scene.scene import Scene
from planner.wire.tools import LONG_REPLY, SHORT_REPLY

SAMPLE = json.loads(files("sessions_app.levels").joinpath("sandbox_level.json").read_bytes())
SCENE = Scene(LevelFile.model_validate(SAMPLE).to_level(), commands=frozenset(COMMANDS))
QUERIES = {
    "describe_commands": lookups.CommandQuery,
    "find_actors": lookups.ActorQuery,
    "find_assets": lookups.AssetQuery,
    "measure": lookups.MeasureQuery,
    "check_level": lookups.CheckQuery,
}
# These have nothing to do in the sample level until something has been done to it.
FIRST = {
    "layout.detach": [reference.example("layout.attach")],
    "layout.nudgeClear": [
        {"command": "layout.placeAt", "params": {"actorNames": ["Table"], "y": -450}}
    ],
}


def ask(lookup, scene=SCENE, **arguments):
    return getattr(lookups, lookup)(QUERIES[lookup].model_validate(arguments), scene).dump()


def labels(**arguments):
    return [actor["label"] for actor in ask("find_actors", **arguments)["actors"]]


def test_every_command_that_a_client_may_use_has_an_example():
    usable = {name for name, c in (COMMANDS | LAYOUTS).items() if c.tier is not Tier.SANDBOX}
    assert reference.offered().keys() == usable


@pytest.mark.parametrize("name", reference.offered())
def test_an_example_fits_its_schema_and_does_something_to_the_sample_level(name):
    (described,) = ask("describe_commands", names=[name])["commands"]
    jsonschema.validate(described["example"]["params"], described["schema"])
    rehearsal = rehearse(map(Action.model_validate, FIRST.get(name, ())), SCENE)
    assert rehearsal.run(Action.model_validate(described["example"]).params)


def test_the_list_of_commands_is_short_and_leaves_out_what_the_editor_cannot_run():
    listed = json.dumps(ask("describe_commands"))
    assert all(f"{name}(" in listed for name in reference.offered())
    assert len(listed) < 10_000
    assert "scene.setActors" not in json.dumps(ask("describe_commands", Scene(SCENE.level)))


def test_selectors_and_properties_are_explained_and_a_wrong_name_is_told_the_nearest():
    told = ask("describe_commands", names=["where", "setProperty"])
    assert told["selector"]["near"].startswith("{of, within?}")
    assert told["properties"]["fieldOfView"].startswith("1 to 170")
    with pytest.raises(CannotApply, match=r"Nearest: layout\.stairs"):
        ask("describe_commands", names=["stair"])


@pytest.mark.parametrize(
    ("arguments", "wanted"),
    [
        ({"actorClass": "BP_Door"}, ["BP_Door"]),
        ({"actorClass": "Light"}, ["Torch_01", "Sun", "SkyLight"]),
        ({"actorClass": "/Script/Engine.PointLight"}, ["Torch_01"]),
        ({"query": "Pillar_?"}, ["Pillar_A", "Pillar_B", "Pillar_C", "Pillar_D"]),
        ({"query": "tree*"}, ["Tree_Oak", "Tree_Pine"]),
        ({"where": {"area": {"center": [500, -500], "radius": 150}}}, ["Bench", "Table"]),
        ({"tag": "cover", "where": {"orderBy": "y", "descending": True}, "limit": 1}, ["Crate_04"]),
    ],
)
def test_actors_are_found(arguments, wanted):
    assert labels(**arguments) == wanted


def test_an_empty_result_says_what_is_near():
    assert "Barrel (label)" in ask("find_actors", query="barel")["hint"]
    assert "PointLight (class)" in ask("find_actors", where={"class": "PointLite"})["hint"]
    assert "SM_Lantern" in ask("find_assets", query="lanturn")["hint"]
    with pytest.raises(CannotApply, match="Nearest: Bench"):
        ask("measure", actors=["Bnch"])
    with pytest.raises(ValidationError, match="did you mean kind"):
        ask("find_actors", where={"kinds": "crate"})


def test_actors_are_counted_grouped_and_given_with_chosen_fields():
    assert ask("find_actors", query="crate", countOnly=True)["total"] == 4
    assert ask("find_actors", folder="Nature", groupBy="mesh")["groups"]["SM_Rock"] == 2
    assert ask("find_actors", query="crate_01", fields=["size", "mesh"])["actors"] == [
        {"name": "StaticMeshActor_1", "size": [100, 100, 100], "mesh": "SM_Crate"}
    ]


@pytest.mark.parametrize(("page", "size"), [({}, SHORT_REPLY), ({"limit": 200}, LONG_REPLY)])
def test_pages_are_cut_by_size_and_hold_each_actor_once(page, size):
    crate = SCENE.level.get("StaticMeshActor_1")
    crates = [replace(crate, name=f"A{n}", label="x" * 900) for n in range(60)]
    scene, names, offset = Scene(Level(crates, complete=True)), [], 0
    while offset is not None:
        found = ask("find_actors", scene, offset=offset, **page)
        assert len(json.dumps(found["actors"], separators=(",", ":"))) <= size + 1
        names += [actor["name"] for actor in found["actors"]]
        offset = found.get("nextOffset")
    assert names == [crate.name for crate in crates]


def test_the_engines_shapes_are_assets():
    assert ask("find_assets", query="cube")["assets"] == [
        {"kind": "mesh", "path": "/Engine/BasicShapes/Cube.Cube", "size": [100, 100, 100]}
    ]


def test_sizes_gaps_and_the_ground_are_measured():
    told = ask("measure", actors=["Wall_South", "Wall_North"], points=[[520, -560], [4000, 0]])
    wall, (gap,), (table, hill) = told["actors"][0], told["gaps"], told["points"]
    assert (wall["size"], wall["restsOn"]) == ([30, 1600, 300], "Floor")
    assert (gap["distance"], gap["gap"]) == (4000, 3970)
    assert (table["ground"], table["top"], table["topIs"], hill["ground"]) == (0, 80, "Table", 480)
    assert ask("measure", where={"kind": "wall"})["together"]["size"] == [4030, 1600, 300]


def test_the_fix_that_a_check_gives_mends_what_it_found():
    barrels = {"kind": "barrel"}
    (finding,) = ask("check_level", where=barrels, examples=1)["problems"]
    assert (finding["kind"], finding["count"], len(finding["examples"])) == ("floating", 2, 1)
    mended = rehearse([Action.model_validate(finding["fix"])], SCENE).level
    assert ask("check_level", Scene(mended), where=barrels)["total"] == 0


def test_a_floor_is_not_sunk_in_the_hill_that_starts_at_its_edge():
    assert ask("check_level", where={"names": ["Floor"]})["total"] == 0
