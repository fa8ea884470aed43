"""Failures that users of comparable tools have reported, each played through the plugin."""

from tests.unreal_plugin.harness import eventually
from tests.unreal_plugin.sample import LEVEL_JSON

OTHER_MAP = LEVEL_JSON | {"mapName": "L_Lighthouse"}


def test_report_3_a_plan_for_another_map_is_refused_naming_both(editor, desk):
    session = desk.ask("delete Fence_01")
    editor.open_map(OTHER_MAP)
    eventually(lambda: desk.info()["mapName"] == "L_Lighthouse")
    session = desk.finish(session)
    assert session["status"] == "failed"
    assert "L_HarbourYard" in session["message"]
    assert "L_Lighthouse" in session["message"]
    assert editor.actors() == LEVEL_JSON["actors"]


def test_report_3_the_editor_refuses_it_too_when_the_server_has_not_heard(editor, desk, relay):
    editor.freeze()
    session = desk.ask("delete Fence_01")
    desk.approve(session)
    eventually(relay.batches)
    editor.open_map(OTHER_MAP)
    editor.freeze(False)
    session = desk.settled(session)
    assert session["status"] == "failed"
    assert "L_HarbourYard" in session["message"]
    assert "L_Lighthouse" in session["message"]
    assert editor.actors() == LEVEL_JSON["actors"]


def test_report_6_a_turn_that_did_not_happen_is_flagged(editor, desk):
    chat = desk.new_chat()
    editor.select("Bench")
    desk.sees(editor)
    editor.ignore("set_actor_transform", True)
    session = desk.do("turn it 90 clockwise", chatId=chat)
    assert desk.actor("Bench")["rotation"] == [0, 0, 0]
    assert "Bench" in str(session["differences"])
    assert "differs from the preview" in desk.said(chat)[-1]


def test_report_7_the_engines_reason_reaches_the_user_unchanged(editor, desk, relay):
    chat = desk.new_chat()
    editor.fail("set_material", "asset not found", times=10)
    session = desk.finish(desk.ask("apply M_Gold to Statue", chatId=chat))
    path = relay.batches()[0]["actions"][0]["params"]["materialPath"]
    assert path == "/Game/Harbour/Materials/M_Gold.M_Gold"
    assert session["status"] == "failed"
    assert session["message"].endswith("Last error: asset not found")
    assert "asset not found" in desk.said(chat)[-1]
    assert editor.actors() == LEVEL_JSON["actors"]


def test_report_9_undo_that_reverts_both_edits_in_one_step_and_nothing_else(editor, desk):
    chat, before = desk.new_chat(), editor.actor("Tree_Oak")
    editor.select("Tree_Oak")
    desk.sees(editor)
    desk.do("raise it 25 and double its size", chatId=chat)
    edited = editor.actor("Tree_Oak")
    assert (edited["location"][2], edited["scale"]) == (25, [3, 3, 3])
    editor.move("Bench", location=[1, 2, 3])
    desk.do("undo that", chatId=chat)
    assert (editor.actor("Tree_Oak"), editor.actor("Bench")["location"]) == (before, [1, 2, 3])
    assert len(editor.undo_titles()) == 3
    editor.undo()
    assert editor.actor("Tree_Oak") == edited


def test_report_10_a_result_sent_twice_makes_three_copies_and_gets_one_answer(editor, desk, relay):
    relay.lose_replies = {"results"}
    desk.do("duplicate Fence_01 3 times")
    eventually(lambda: len(relay.replies("results")) > 1)
    relay.lose_replies = set()
    first, second = relay.replies("results")[:2]
    assert first["decision"] == second["decision"]
    desk.do("move Bench up 5")
    assert len(relay.batches()) == 2
    assert len(editor.actors()) == len(LEVEL_JSON["actors"]) + 3
    desk.sees(editor)
