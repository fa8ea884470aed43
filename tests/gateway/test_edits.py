"""Calls that mean one of Callboard's own edits."""

import copy
from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.utils import timezone

from sessions_app.gate import steps
from sessions_app.gate.rollback import NetChange
from sessions_app.gate.undo import undo
from sessions_app.gateway import forwarding
from sessions_app.gateway.models import MIRROR
from sessions_app.levels.models import Editor
from sessions_app.protections.store import lock
from tests.gateway.stand_in import ref

NAME = "StaticMeshActor_1"
BENCH = ref(NAME)
UP = {"location": {"x": 0, "y": 0, "z": 300}}
LIGHT = {"refPath": "/Script/Engine.PointLight"}
REGISTERED = {
    "name": NAME,
    "label": "Bench",
    "class": "StaticMeshActor",
    "location": [0, 0, 0],
    "rotation": [0, 0, 0],
    "scale": [2, 2, 2],
    "folder": "Props",
}


@pytest.fixture
def plugin(api):
    """Callboard's plugin, connected, with the stand-in's level open."""
    level = {"mapName": "L_Yard", "actors": [REGISTERED]}
    body = {"project": "Yard", "commands": ["scene.setActors", "scene.renameActor"], "level": level}
    answer = api.put("/v1/editors/desk", body)
    assert answer.status_code == 200, answer.content
    Editor.objects.update(connected_until=timezone.now() + timedelta(hours=1))


def claim(api):
    return api.post("/v1/editors/desk/claim", {"claimId": "c", "waitSeconds": 0}).json()


@pytest.mark.parametrize(
    ("tool", "arguments", "field"),
    [
        ("set_actor_transform", {"actor": BENCH, "xform": UP}, "location"),
        ("set_label", {"actor": BENCH, "label": "Seat"}, "label"),
        ("add_tag", {"actor": BENCH, "tag": "Old"}, "tags"),
        ("set_actor_folder", {"actor": BENCH, "folder_path": "Yard/Seats"}, "folder"),
        ("add_to_scene_from_class", {"actor_type": LIGHT, "name": "Key", "xform": UP}, "label"),
        (
            "add_to_scene_from_asset",
            {"asset_path": "/Game/SM_A", "name": "A", "xform": {}},
            "label",
        ),
    ],
)
def test_an_edit_is_previewed_made_and_undone_with_no_plugin(
    gate, unreal, owner, tool, arguments, field
):
    before = copy.deepcopy(unreal.level.actors)
    report = gate.call(tool, **arguments)
    assert (report.editor_id, report.preview.changes[0].values[0].field) == (MIRROR, field)
    done = gate.approve(report)
    assert (done.decision.status, done.decision.differences) == ("completed", ())
    assert [name for name, _ in unreal.writes] == [tool]
    assert unreal.level.actors != before
    assert gate.approve(undo(done.decision.session_id, by=owner)).decision.status == "completed"
    assert unreal.level.actors == before


def test_a_removal_is_previewed_as_a_high_risk(gate, unreal):
    report = gate.call("remove_from_scene", actor=BENCH)
    assert (report.risk, report.preview.changes[0].change) == ("high", "delete")
    assert (gate.approve(report).decision.differences, unreal.level.actors) == ((), {})


def test_an_edit_by_hand_makes_the_preview_stale_and_bars_the_undo(gate, unreal, owner):
    report = gate.call("set_label", actor=BENCH, label="Seat")
    unreal.level.set_label(BENCH, "Pew")
    fresh = gate.approve(report)
    assert (fresh.preview.changes[0].values[0].before, unreal.writes) == ("Pew", [])
    gate.approve(report)
    unreal.level.set_label(BENCH, "Throne")
    refused = gate.approve(undo(report.decision.session_id, by=owner))
    assert "A later edit changed the label" in refused.decision.message
    assert unreal.level.get_label(BENCH) == "Throne"


def test_a_call_does_not_follow_the_editor_to_another_map(gate, unreal):
    report = gate.call("save_assets", asset_paths=[])
    unreal.level.path = "/Game/Maps/L_Keep"
    assert ("L_Keep open" in gate.approve(report).decision.message, unreal.writes) == (True, [])


def test_the_policy_applies(gate):
    with pytest.raises(ValidationError, match="scale of zero"):
        gate.call("set_actor_transform", actor=BENCH, xform={"scale": {"x": 0, "y": 0, "z": 0}})


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("set_actor_transform", {"actor": BENCH, "xform": UP, "worldspace": False}),
        ("add_to_scene_from_asset", {"asset_path": "/Game/BP_Door", "name": "A", "xform": {}}),
        ("set_label", {"actor": ref("Nobody"), "label": "Seat"}),
    ],
)
def test_a_call_that_means_something_else_gets_no_false_preview(gate, tool, arguments):
    report = gate.call(tool, **arguments)
    assert (report.preview.actors_changed, report.risk) == (0, "medium")


def test_with_the_plugin_the_gateway_sends_the_call_and_the_plugin_undoes_it(
    api, gate, unreal, plugin, owner
):
    report = gate.call("set_actor_transform", actor=BENCH, xform=UP)
    steps.approve_all(report.decision.session_id, by=owner)
    assert (report.editor_id, claim(api).get("batch")) == ("desk", None)
    assert gate.approve(report).decision.status == "completed"
    gate.approve(undo(report.decision.session_id, by=owner))
    assert (len(claim(api)["batch"]["actions"]), len(unreal.writes)) == (1, 1)


def test_what_the_plugin_sees_after_a_script_is_recorded(api, gate, plugin, owner):
    report = gate.call("execute_tool_script", script="rename()")
    steps.approve_all(report.decision.session_id, by=owner)
    watched = forwarding.forward_next()
    changes = {"mapName": "L_Yard", "actors": [REGISTERED | {"label": "Pew"}]}
    assert api.patch("/v1/editors/desk/level", changes).status_code == 200
    forwarding.watch(watched)
    assert "Bench: label from Bench to Pew" in api.get(report.url).text


@pytest.mark.parametrize("connected", [True, False])
def test_a_protected_actor_is_safe_from_every_call_that_names_it(
    gate, unreal, plugin, owner, connected
):
    Editor.objects.update(**{} if connected else {"connected_until": None})
    part = {"instance": ref(f"{NAME}.Mesh"), "values": "{}"}
    waiting = [
        gate.call("set_label", actor=BENCH, label="Seat"),
        gate.call("set_properties", **part),
    ]
    lock(Editor.objects.get(pk="desk"), ["Bench"], "Signed off.", by=owner, client="")
    for report in waiting:
        assert "Signed off" in gate.approve(report).decision.message
    with pytest.raises(PermissionDenied, match="Signed off"):
        gate.call("set_properties", **part)
    assert unreal.writes == []
    assert "Bench" in str(gate.call("get_label", actor=BENCH))


def test_a_rollback_names_the_calls_that_it_cannot_take_back(gate):
    since = timezone.now()
    gate.approve(gate.call("set_label", actor=BENCH, label="Seat"))
    gate.approve(gate.call("execute_tool_script", script="build()"))
    net = NetChange(Editor.objects.get(pk=MIRROR), since)
    assert [change.before.label for change in net.revertible] == ["Bench"]
    assert ["execute_tool_script" in each.label for each in net.left_out] == [True]
    assert len(net.record()["undone"]) == 1
