from dataclasses import replace

import pytest

from planner.scene.commands import Risk
from planner.scene.level import CannotApply
from tests.level import name_of, plugin_scene, whole_scene
from tests.planner.asking import UP, action, rehearsed

HUGE = {"x": 1e12, "y": 1, "z": 1}
MUD = "/Game/M_Mud.M_Mud"
DELETE = action("deleteActor")


def valid(scene, *actions):
    return [each.params for each in rehearsed(actions, scene)]


def paint(path, component="StaticMeshComponent0"):
    return action("setComponentMaterial", componentName=component, materialPath=path)


def test_the_selection_and_labels_become_unique_names():
    tags = action("addActorTag", tag="A"), action("addActorTag", "crate_01", "Rock", tag="B")
    first, second = valid(plugin_scene("Crate_01"), *tags)
    assert (first.target, first.actor_names) == ("byName", (name_of("Crate_01"),))
    assert second.actor_names == (name_of("Crate_01"), "Rock")


def test_a_selection_that_the_editor_did_not_name_stays_the_target():
    [delete] = valid(plugin_scene(), action("deleteActor", actorNames=[]))
    assert delete.dump() == {"target": "selection"}


@pytest.mark.parametrize(("selected", "meant"), [(["Crate_02"], 1), ([], 2)])
def test_a_shared_label_means_the_selected_actor_or_else_all(selected, meant):
    scene = whole_scene(*selected)
    scene.level.put(replace(scene.level.find("Crate_02")[0], label="Crate_01"))
    [delete] = valid(scene, action("deleteActor", "Crate_01"))
    assert delete.actor_names == (name_of("Crate_01"), name_of("Crate_02"))[-meant:]


def test_a_layout_is_expanded_from_where_earlier_actions_leave_the_actor():
    actions = action("modifyActor", deltaLocation=UP), action("layout.placeAt", z=80, risk="high")
    _, placed = rehearsed(actions, plugin_scene("Crate_01"))
    assert (tuple(placed.params.delta_location), placed.risk) == ((0, 0, 30), Risk.HIGH)


def test_risk_is_never_below_the_commands_own():
    assert rehearsed([DELETE], plugin_scene("Bench"))[0].risk is Risk.HIGH


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ([action("deleteActor", "Ghost")], "no actor called Ghost"),
        ([paint("M_Glass", "Hull")], "no component called Hull"),
        ([paint("/Game/M_Glas")], r"no asset /Game/M_Glas; did you mean .*M_Glass"),
        ([action("createActor", actorClass="BP_Boss")], "no actor class BP_Boss"),
        ([DELETE, action("modifyActor", deltaLocation=UP)], "after deleting it"),
        ([action("duplicateActors"), action("layout.placeAt", "new:2", z=1)], "no new:2"),
        ([action("layout.scaleBy", factor=HUGE)] * 40, "too large"),
        ([action("modifyActor", deltaLocation=HUGE)] * 2, "too large"),
        ([action("duplicateActors", offset=HUGE, count=3)], "too large"),
    ],
)
def test_a_plan_that_does_not_fit_a_registered_level_is_refused_with_the_cause(actions, cause):
    with pytest.raises(CannotApply, match=cause):
        valid(whole_scene("Bench"), *actions)


def test_an_empty_selection_is_refused_where_it_is_known_to_be_empty():
    with pytest.raises(CannotApply, match="Nothing is selected"):
        valid(whole_scene(), DELETE)


def test_an_editor_gets_only_what_it_can_run():
    with pytest.raises(CannotApply, match=r"scene\.renameActor, which this editor cannot run"):
        valid(plugin_scene("Bench"), action("renameActor", label="Seat"))


def test_without_lists_an_odd_class_path_or_component_is_left_to_the_policy():
    odd = action("createActor", actorClass="BP_Boss"), paint("/Temp/M_Odd", "Mesh")
    spawn, painted = valid(plugin_scene("Bench"), *odd)
    assert (spawn.actor_class, painted.material_path) == ("BP_Boss", "/Temp/M_Odd")


def test_a_supplied_asset_list_gives_the_path_and_refuses_others():
    scene = plugin_scene("Bench", assets={"materialPaths": [MUD]})
    assert valid(scene, paint("m_mud"))[0].material_path == MUD
    with pytest.raises(CannotApply, match="no asset /Game/M_Gold"):
        valid(scene, paint("/Game/M_Gold"))


def test_a_class_gets_its_own_capitals():
    [spawn] = valid(plugin_scene(), action("createActor", actorClass="spotlight"))
    assert spawn.actor_class == "SpotLight"


def test_a_label_that_the_plan_gives_means_the_new_actor():
    spawn = action("spawnActor", actorClass="PointLight", label="Bench")
    _, move = valid(whole_scene(), spawn, action("modifyActor", "Bench", deltaLocation=UP))
    assert move.actor_names == ("new:1",)
