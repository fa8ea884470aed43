"""Follows docs/tutorial.md, sentence by sentence."""

import re
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs/tutorial.md").read_text("utf-8")
SANDBOX = "/v1/editors/sandbox"


def test_the_tutorial_builds_a_room_and_takes_it_back(sandbox):
    sentences = re.findall(r"^> (.+)$", PAGE, flags=re.MULTILINE)
    chat = sandbox.ok("/v1/chats", {})["chat"]["id"]

    def ask():
        return sandbox.ask(sentences.pop(0), chatId=chat, mode="chat")

    def edit(times=1):
        for _ in range(times):
            before, session = sandbox.level(), ask()
            assert session["status"] == "awaiting_approval", session["summary"]
            assert sandbox.level() == before
            assert sandbox.finish(session)["status"] == "completed"
            assert sandbox.level() != before

    def problems():
        return {each["message"] for each in sandbox.get(f"{SANDBOX}/problems").json()["problems"]}

    yard, old_problems = sandbox.level(), problems()
    checkpoint = re.search(r"type `(.+?)`", PAGE)[1]
    assert sandbox.post(f"{SANDBOX}/checkpoints", {"name": checkpoint}).json()["ok"]

    edit()
    walls = len(sandbox.level()["actors"]) - len(yard["actors"])
    assert walls >= 4

    edit(4)
    assert len(sandbox.level()["actors"]) == len(yard["actors"]) + walls + 4
    chest = sandbox.actor("Chest")["location"]
    assert chest[:2] == [-1300, -1500]

    edit(3)
    lamp = sandbox.actor("Lamp")
    assert (lamp["class"], lamp["location"]) == ("PointLight", [-1300, -1500, 200])
    assert problems() <= old_problems

    edit()
    assert any("Chest" in problem for problem in problems())
    answer = ask()
    assert (answer["status"], "Chest" in answer["summary"]) == ("completed", True)
    edit()
    assert sandbox.actor("Chest")["location"] == pytest.approx(chest)
    assert problems() <= old_problems

    built = sandbox.level()
    edit()
    assert sandbox.level() == yard
    edit()
    assert sandbox.level() == built
    assert sentences == []
