"""The plugin in an editor where nothing goes wrong."""

import pytest

from tests.unreal_plugin.harness import Desk, EditorProcess, eventually
from tests.unreal_plugin.sample import LEVEL_JSON

LAMP = {"name": "PointLight_7", "label": "Lamp", "class": "PointLight", "location": [0, 0, 9]}


def test_callboard_follows_what_the_artist_does(editor, desk):
    assert (desk.info()["project"], desk.info()["mapName"]) == ("Harbour", "L_HarbourYard")
    assert desk.actors() == LEVEL_JSON["actors"]
    assert desk.actor("Bench")["guid"] == editor.guid("Bench")
    assert set(desk.level()["meshPaths"]) >= set(LEVEL_JSON["meshPaths"])
    editor.add(LAMP)
    editor.delete("Fence_01")
    editor.move("Table", rotation=[10, 20, 30])
    editor.select("Lamp")
    desk.sees(editor)
    desk.do("move it up 50")
    assert editor.actor("Lamp")["location"] == [0, 0, 59]
    editor.undo()
    desk.sees(editor)
    assert desk.actor("Lamp")["location"] == [0, 0, 9]


@pytest.mark.parametrize("prompt", ["pitch Statue up 100", "pitch Statue up 90 and roll it 10"])
def test_a_turn_that_the_engine_spells_another_way_is_not_flagged_and_can_be_undone(
    editor, desk, prompt
):
    session = desk.do(prompt)
    assert session["differences"] == []
    assert desk.undo(session)["differences"] == []
    assert editor.actor("Statue")["rotation"] == [0, 90, 0]


def test_the_tools_menu_opens_the_dashboard_disconnects_and_connects(editor, desk, relay):
    editor.click("Dashboard")
    assert editor.opened_urls() == [f"{relay.url}/?editor={desk.editor_id}"]
    eventually(lambda: desk.info()["connected"])
    editor.click("Disconnect")
    eventually(lambda: not desk.info()["connected"])
    session = desk.ask("move Bench up 50")
    assert (editor.tick_callbacks(), editor.actors()) == (0, LEVEL_JSON["actors"])
    editor.click("Connect")
    assert desk.settled(session)["status"] == "completed"
    assert editor.actor("Bench")["location"][2] == 50


def test_the_self_test_leaves_the_level_the_selection_and_undo_as_they_were(editor, desk):
    editor.move("Table", location=[1, 2, 3])
    editor.select("Bench")
    before = editor.actors(), editor.selection(), editor.undo_titles()
    editor.click("Self-Test")
    (report,) = editor.dialogs()
    assert "FAIL" not in report
    assert "scene.deleteActor" in report
    saved = (editor.project_file.parent / "Saved/Callboard/self-test.txt").read_text("utf-8")
    assert ("Unreal 5.6" in saved, "ok: all" in saved, editor.url in saved) == (True, True, False)
    assert (editor.actors(), editor.selection(), editor.undo_titles()) == before


def test_a_reloaded_plugin_takes_the_place_of_the_running_one(editor, desk):
    menu = editor.menu()
    editor.start_plugins()
    desk.do("move Bench up 50")
    assert (editor.tick_callbacks(), editor.menu()) == (1, menu)
    assert editor.actor("Bench")["location"][2] == 50


def test_work_reaches_only_its_own_of_two_open_projects(editor, desk, site, new_project):
    with EditorProcess(new_project(), site.url) as other:
        Desk.of(site, other).do("delete Fence_01")
        assert len(other.actors()) == len(LEVEL_JSON["actors"]) - 1
    assert editor.actors() == LEVEL_JSON["actors"]
