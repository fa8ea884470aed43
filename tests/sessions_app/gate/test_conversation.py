"""Offers, corrections and requests that are no edits, on the session routes."""

import pytest

OFFERED = "Sam may have mentioned Bench to you, raise it 50"


@pytest.fixture
def say(sandbox):
    chat = sandbox.new_chat()

    def say(prompt, mode="chat"):
        body = {"prompt": prompt, "mode": mode, "chatId": chat, "editorId": "sandbox"}
        return sandbox.ok("/v1/session/start", body)

    say.chat = chat
    return say


def status(sandbox, answer):
    body = {"sessionId": answer["decision"]["sessionId"]}
    return sandbox.ok("/v1/session/resume", body)["decision"]["status"]


def test_an_offer_is_in_the_answer_and_the_chat_and_yes_takes_it(api, say):
    offer = {"prompt": "Bench: raise it 50", "ignored": "Sam may have mentioned Bench to you"}
    assert say(OFFERED)["offer"] == offer
    assert (
        api.get(f"/v1/chats/{say.chat}/details").json()["details"][-1]["payload"]["offer"] == offer
    )
    assert say("yes")["decision"]["summary"] == "Move Bench 50 cm up (world +Z)."


@pytest.mark.parametrize("words", ["never mind", "undo"])
def test_a_waiting_plan_is_withdrawn(sandbox, say, words):
    waiting = say("delete Statue")
    assert "withdrew" in say(words)["assistantText"]
    assert status(sandbox, waiting) == "failed"


def test_a_correction_replaces_the_waiting_plan(sandbox, say):
    waiting = say("move Bench up 100")
    assert say("no, 50")["decision"]["summary"] == "Move Bench 50 cm up (world +Z)."
    assert status(sandbox, waiting) == "failed"


def test_a_question_has_choices_and_takes_its_answer(say):
    assert "50 cm" in say("move Bench up")["choices"]
    assert say("50 cm")["decision"]["summary"] == "Move Bench 50 cm up (world +Z)."


def test_an_actor_is_locked_and_unlocked_in_words(say):
    assert "Locked Statue" in say("lock the Statue")["assistantText"]
    assert say("raise Statue 10")["decision"]["status"] == "failed"
    assert say("unlock the Statue")["assistantText"] == "Unlocked Statue."
    assert say("raise Statue 10")["decision"]["status"] == "awaiting_approval"


def test_undo_after_a_lock_says_how_to_unlock(say):
    say("raise Bench 10", "agent")
    say("lock the Statue")
    assert '"unlock"' in say("undo")["assistantText"]
    assert say("undo")["decision"]["status"] == "awaiting_approval"


def test_a_protection_is_told_of_and_wins_over_a_variable(say):
    say("protect BP_Door")
    assert say("what is protected?")["assistantText"] == "BP_Door: protected."
    assert say("is BP_Door locked?")["assistantText"] == "BP_Door: IsLocked on; protected."
    assert say("is the Statue locked?")["assistantText"] == "Statue: not protected."
    assert say("unlock BP_Door")["assistantText"] == "Unlocked BP_Door."
    assert "IsLocked" in say("unlock BP_Door")["decision"]["summary"]


def test_edits_are_saved_and_run_again_in_words(sandbox, say):
    say("raise Bench 10", "agent")
    say("tag Bench Loot", "agent")
    assert "Saved the last 2 edits" in say("save the last two edits as Lootify")["assistantText"]
    say("run Lootify on Barrel_01", "agent")
    assert "Loot" in sandbox.actor("Barrel_01")["tags"]


def test_a_rollback_is_asked_for_in_words(sandbox, say):
    sandbox.ok("/v1/editors/sandbox/checkpoints", {"name": "first pass"})
    say("raise Bench 10", "agent")
    assert "no checkpoint called lunch" in say("roll back to lunch")["assistantText"]
    assert "10 cm down" in say("roll back to first pass")["decision"]["summary"]
