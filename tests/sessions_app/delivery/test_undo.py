import pytest

from tests.level import LEVEL_JSON, plugin_context


@pytest.mark.parametrize(
    "prompt",
    [
        "raise Tree_Oak 25 and double its size",
        "tag all the barrels Explosive",
        "rename Bench to Seat",
        "give Statue M_Gold",
        "spawn a cube at 0, 0, 100",
        "duplicate Fence_01 3 times with offset x=200",
        "move Bench up 10, then delete Bench",
        "delete all the crates",
    ],
)
def test_an_undo_gives_the_same_level_back_and_can_itself_be_undone(sandbox, prompt):
    session = sandbox.finish(sandbox.ask(prompt))
    edited = sandbox.level()
    assert edited != LEVEL_JSON
    undo = sandbox.finish(sandbox.undo(session).json()["decision"])
    assert sandbox.level() == LEVEL_JSON
    sandbox.finish(sandbox.undo(undo).json()["decision"])
    assert sandbox.level() == edited


def test_an_undo_passes_the_gate_and_asking_twice_makes_one(sandbox):
    session = sandbox.finish(sandbox.ask("move Bench up 50", mode="chat"))
    undo = sandbox.undo(session).json()["decision"]
    assert undo["status"] == "awaiting_approval"
    assert sandbox.undo(session).json()["decision"] == undo
    sandbox.finish(undo)
    assert "already been undone" in sandbox.undo(session).json()["error"]


def test_a_later_edit_of_the_same_value_conflicts(sandbox):
    first, second = sandbox.ask("move Bench up 50"), sandbox.ask("move Bench up 5")
    refused = sandbox.undo(first)
    assert refused.status_code == 409
    assert "location of Bench" in refused.json()["error"]
    assert [sandbox.undo(session).status_code for session in (second, first)] == [200, 200]
    assert sandbox.level() == LEVEL_JSON


def test_a_later_edit_of_another_value_stays(sandbox):
    session = sandbox.ask("move Bench up 50")
    sandbox.ask("tag Bench Seat")
    sandbox.undo(session)
    bench = sandbox.actor("Bench")
    assert (bench["location"][2], bench["tags"]) == (0, ["Seat"])


def test_a_session_that_was_rejected_half_way_is_undone_as_far_as_it_got(sandbox):
    session = sandbox.ask("move Bench up 50 and tag it Seat", mode="chat")
    sandbox.approve(session, 0)
    assert sandbox.undo(session).status_code == 409
    sandbox.approve(session, 1, approved=False)
    sandbox.finish(sandbox.undo(session).json()["decision"])
    assert sandbox.level() == LEVEL_JSON


def test_a_real_editors_deletion_points_to_its_own_undo(api, sandbox):
    api.put("/v1/editors/desk", {"project": "Harbour", "level": LEVEL_JSON})
    session = sandbox.approve(sandbox.ask("delete Bench", editorId="desk"))
    sandbox.report(session)
    assert "Ctrl+Z" in sandbox.undo(session).json()["error"]


def test_the_stock_plugins_move_can_be_undone(sandbox):
    session = sandbox.start("move up 50", context=plugin_context("Bench"))
    sandbox.report(session)
    undo = sandbox.undo(session).json()["decision"]
    assert undo["nextAction"]["params"]["deltaLocation"]["z"] == -50


def test_undo_that_reverts_the_last_request_of_the_chat(sandbox):
    chat = sandbox.new_chat()
    sandbox.ask("raise Tree_Oak 25 and double its size", chatId=chat)
    sandbox.ask("undo that", chatId=chat)
    assert sandbox.level() == LEVEL_JSON


def test_undo_and_redo_keep_their_meanings_however_often_they_alternate(sandbox):
    chat, heights = sandbox.new_chat(), []
    for prompt in ("move Bench up 50", "undo", "redo", "redo", "undo", "undo", "redo"):
        sandbox.ask(prompt, chatId=chat)
        heights.append(sandbox.actor("Bench")["location"][2])
    assert heights == [50, 0, 50, 50, 0, 0, 50]
