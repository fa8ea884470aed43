"""An action runs at most once, and the editor never waits for the server."""

import pytest

from tests.plugin import edit
from tests.process import Callboard
from tests.unreal_plugin.harness import WAITING, Desk, EditorProcess, eventually
from tests.unreal_plugin.relay import Relay
from tests.unreal_plugin.sample import LEVEL_JSON

RAISE = "move Bench up 50"


def height(editor):
    return editor.actor("Bench")["location"][2]


def restart(editor):
    """Kill it just after a save."""
    level = LEVEL_JSON | {"actors": editor.actors()}
    editor.kill()
    editor.start(level)


def test_a_batch_whose_reply_was_lost_comes_again_and_runs_once(editor, desk, relay):
    relay.lose_replies = {"claim"}
    session = desk.ask(RAISE)
    eventually(lambda: relay.batches() and relay.lost)
    assert height(editor) == 0
    relay.lose_replies = set()
    assert desk.settled(session)["status"] == "completed"
    assert len({batch["claimId"] for batch in relay.batches()}) == 1
    assert height(editor) == 50


def test_a_batch_that_had_not_begun_runs_once_after_the_editor_restarts(editor, desk, relay):
    editor.freeze()
    session = desk.ask(RAISE)
    eventually(relay.batches)
    restart(editor)
    assert desk.settled(session)["status"] == "completed"
    assert height(editor) == 50


def test_a_result_that_was_never_sent_outlives_the_editor(editor, desk, relay):
    relay.lose_requests = {"results"}
    session = desk.ask(RAISE)
    eventually(lambda: relay.lost)
    restart(editor)
    relay.lose_requests = set()
    assert desk.settled(session)["status"] == "completed"
    desk.sees(editor)
    assert height(editor) == 50


def test_a_person_is_asked_about_a_batch_that_the_editor_died_in(editor, desk):
    editor.crash("set_actor_transform", after=1)
    session = desk.ask("move Bench and Table up 50")
    assert editor.process.wait(30) == 3
    editor.kill()
    editor.start()
    asked = desk.settled(session)
    assert (asked["status"], asked["nextActionState"]) == (WAITING, "unknown")

    desk.do("tag Statue Checked")
    assert height(editor) == 0
    desk.ok("/v1/session/settle", {"sessionId": session["sessionId"], "answer": "did_not_run"})
    assert desk.finish(session)["status"] == "completed"
    assert height(editor) == 50


def test_a_step_that_fails_puts_back_the_whole_batch(editor, desk):
    editor.fail("set_folder_path", "The level is locked.", times=10)
    session = desk.together(
        edit("modifyActor", names=["Bench"], deltaLocation={"x": 0, "y": 0, "z": 50}),
        edit("duplicateActors", names=["Table"]),
        edit("deleteActor", names=["Fence_01"]),
        edit("setActorFolder", names=["Statue"], folderPath="Old"),
    )
    assert session["status"] == "failed"
    assert "The level is locked." in session["message"]
    assert editor.actors() == LEVEL_JSON["actors"]
    desk.sees(editor)


def test_work_during_play_in_editor_is_refused_with_the_reason(editor, desk):
    editor.play()
    session = desk.settled(desk.ask(RAISE))
    assert session["status"] == "failed"
    assert "Play in Editor" in session["message"]
    assert (height(editor), len(desk.level()["actors"])) == (0, len(LEVEL_JSON["actors"]))
    editor.play(False)
    desk.do(RAISE)
    assert height(editor) == 50


def test_an_actor_that_the_artist_has_just_moved_goes_back_for_approval(editor, desk, relay):
    editor.freeze()
    session = desk.ask(RAISE)
    eventually(relay.batches)
    editor.move("Bench", location=[500, -400, 7])
    editor.freeze(False)
    asked = desk.settled(session)
    assert (asked["status"], asked["revision"], height(editor)) == (WAITING, 2, 7)
    assert desk.finish(session)["status"] == "completed"
    assert height(editor) == 57


def test_a_hung_server_holds_up_neither_frames_nor_the_menu_nor_closing(editor, desk, relay):
    relay.hung = True
    editor.move("Bench", location=[1, 2, 3])
    eventually(lambda: relay.held)
    frame = editor.frames()
    eventually(lambda: editor.frames() > frame + 5)
    editor.click("Disconnect")
    editor.click("Connect")
    eventually(lambda: desk.editor_id in relay.held)
    assert editor.game_thread_network_calls() == []
    assert editor.quit() == 0


@pytest.mark.proof
def test_a_batch_runs_once_though_the_server_dies_before_its_result(new_project, tmp_path):
    with (
        Callboard(tmp_path) as server,
        Relay(server) as relay,
        EditorProcess(new_project(), relay.url) as editor,
    ):
        desk = Desk.of(server, editor)
        editor.freeze()
        session = desk.ask(RAISE)
        eventually(relay.batches)
        server.kill()
        editor.freeze(False)
        editor.said("trying again")
        editor.move("Table", location=[1, 2, 3])
        server.start()
        assert desk.settled(session)["status"] == "completed"
        desk.sees(editor)
        assert height(editor) == 50


@pytest.mark.proof
def test_a_batch_that_waited_past_its_claim_is_not_run(new_project, tmp_path):
    with (
        Callboard(tmp_path, env={"AGENT_CLAIM_TIMEOUT": 1}) as server,
        EditorProcess(new_project(), server.url) as editor,
    ):
        desk = Desk.of(server, editor)
        editor.freeze()
        session = desk.ask(RAISE)
        eventually(lambda: desk.resume(session)["nextActionState"] == "unknown", seconds=120)
        editor.freeze(False)
        eventually(lambda: desk.resume(session)["status"] == "failed")
        assert height(editor) == 0
