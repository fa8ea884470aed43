"""How the plugin reads a level, and who may connect."""

import pytest

from tests.unreal_plugin.harness import EditorProcess, eventually
from tests.unreal_plugin.sample import LEVEL_JSON


def rocks(count):
    rock = {"class": "TargetPoint", "location": [0, 0, 0]}
    return [{**rock, "name": f"Rock_{number}"} for number in range(count)]


def test_a_new_map_is_read_over_many_ticks_and_registered_only_when_whole(editor, desk, relay):
    editor.freeze()
    editor.open_map({"mapName": "L_Quarry", "actors": rocks(500)})
    before = editor.engine_calls()
    editor.tick(0.01)
    assert 0 < editor.engine_calls() - before < 5 * 500  # an actor takes over ten calls
    editor.freeze(False)
    eventually(lambda: desk.info()["mapName"] == "L_Quarry")
    _, again = (sent for kind, sent in relay.requests if kind == desk.editor_id)
    assert again["actorsToCome"] == 500
    eventually(lambda: len(desk.level()["actors"]) == 500)


def test_play_in_editor_does_not_empty_callboards_view(editor, desk, relay):
    relay.requests.clear()
    editor.play()
    began = editor.frames()
    eventually(lambda: editor.frames() > began + 15)
    editor.play(False)
    editor.move("Table", location=[1, 2, 3])
    eventually(lambda: desk.actor("Table")["location"] == [1, 2, 3])
    changes = [sent for kind, sent in relay.requests if kind == "level"]
    assert [actor["label"] for sent in changes for actor in sent["actors"]] == ["Table"]
    assert len(desk.level()["actors"]) == len(LEVEL_JSON["actors"])


def test_a_new_asset_is_listed(editor, desk):
    editor.add_asset("/Game/Materials/M_New.M_New")
    eventually(lambda: "/Game/Materials/M_New.M_New" in desk.level()["materialPaths"])


def test_a_fault_in_a_tick_is_logged_once_and_the_plugin_carries_on(editor, desk):
    editor.fail("get_all_level_actors", "The world is being torn down.", times=3)
    editor.move("Table", location=[1, 2, 3])
    eventually(lambda: desk.actor("Table")["location"] == [1, 2, 3])
    assert "\n".join(editor.log()).count("Exception: The world is being torn down.") == 1
    editor.kill()  # the fixture allows no error in a living editor's log


def test_a_second_editor_on_the_same_folder_does_not_connect(editor, desk):
    second = EditorProcess(editor.project_file, editor.url).start()
    try:
        second.said("Another editor has this project open")
        assert second.tick_callbacks() == 0
    finally:
        second.kill()


@pytest.mark.parametrize(
    ("switch", "starts"),
    [("-run=Cook", False), ("-game", False), ("-Server", False), ("-gameplaydebugger", True)],
)
def test_the_plugin_stays_out_of_a_cook_or_a_standalone_game(new_project, relay, switch, starts):
    with EditorProcess(new_project(), relay.url, switch, "-log") as unreal:
        journal = unreal.project_file.parent / "Saved/Callboard/Journal"
        signs = (unreal.tick_callbacks(), unreal.menu(), journal.exists())
        assert list(map(bool, signs)) == [starts] * 3
