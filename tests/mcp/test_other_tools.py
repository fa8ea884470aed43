import json

import pytest
from mcp.shared.exceptions import MCPError

from tests.mcp.connecting import decide
from tests.orchestration.conflicts.proposing import lift, proposal, winner


def test_the_face_takes_a_mood_and_says_why_it_drops_an_intent(assistant, site):
    site.http.post("/v1/avatars", json={"id": "mcp"}).raise_for_status()
    felt = assistant.set_emotion(avatarId="mcp", mood="Angry", intensity=1)
    assert (felt["status"], felt["mood"], felt["intensity"]) == ("success", "angry", 0.6)
    assert assistant.get_current_emotion(avatarId="mcp")["mood"] != "neutral"
    dropped = assistant.push_emotion_intent(
        avatarId="mcp", source="POST", mood="happy", intensity=1, confidence=0.1, timestamp=1
    )
    assert (dropped["accepted"], dropped["source"]) == (False, "POST")
    assert "onfidence" in dropped["reason"]
    assert "mood must be" in assistant.refusal("set_emotion", mood="smug")
    assert json.loads(assistant.ask("call_tool", "list_displays").content[0].text) == []


def test_the_face_has_three_resources(assistant):
    texts = {
        each.uri.removeprefix("ai-face://resources/"): assistant.ask("read_resource", each.uri)
        .contents[0]
        .text
        for each in assistant.ask("list_resources").resources
    }
    assert list(texts) == ["spec", "emotions", "state"]
    assert "For 1000 ms after an accepted intent" in texts["spec"]
    assert "| angry | 0.6 | neutral, calm, angry |" in texts["emotions"]
    assert json.loads(texts["state"]).keys() == {"id", "name", "mood", "intensity", "look", "scene"}
    with pytest.raises(MCPError, match="There is no resource"):
        assistant.ask("read_resource", "ai-face://resources/keys")


def test_the_social_tools_answer_as_their_routes_do(assistant, site):
    site.http.post("/v1/characters", json={"id": "smith", "name": "Smith"}).raise_for_status()
    who = {"characterId": "smith", "userId": "player"}
    assert assistant.decline(**who, message="No.", requestType="discount")["content"] == "No."
    assert assistant.ignore(characterId="smith", targetId="player")["responseSent"] is False
    for name in ("check_request_persistence", "check_relationship"):
        route = site.http.post(f"/v1/characters/smith/tools/{name}", json={"userId": "player"})
        assert getattr(assistant, name)(**who) == route.json()["result"]
    assert "no character nobody" in assistant.refusal("ignore", characterId="nobody", userId="a")


def test_a_winning_design_waits_for_a_person(assistant, sandbox):
    designs = [proposal("a", priority=1, actions=[lift(50)]), proposal("b")]
    result = assistant.resolve_design_conflict(target_element_id="door", proposals=designs)
    assert (winner(result), result["session_status"]) == ("a", "awaiting_approval")
    assert sandbox.http.get(result["session_url"]).status_code == 200
    decide(sandbox, {"decision": {"sessionId": result["session_id"]}}, approved=False)


def test_a_close_call_links_to_its_review(assistant, site):
    designs = [proposal("a", colour="red"), proposal("b", colour="blue")]
    result = assistant.resolve_design_conflict(target_element_id="door", proposals=designs)
    assert site.http.get(result["review_url"]).status_code == 200
    site.http.post(f"/v1/reviews/{result['review_id']}/dismiss").raise_for_status()


def test_a_composed_run_can_be_read_again(assistant):
    tools = [
        {"tool_id": "mcp-model", "provides": ["mcp-mesh"]},
        {"tool_id": "mcp-bake", "requires": ["mcp-mesh"], "provides": ["mcp-lit"]},
    ]
    run = assistant.compose_tools(goal=["mcp-lit"], tools=tools)
    assert (run["status"], run["plan"]) == ("success", ["mcp-model", "mcp-bake"])
    assert assistant.compose_tools(run_id=run["run_id"]) == run
    assert "task_goal or goal" in assistant.refusal("compose_tools")
    assert "no editor nowhere" in assistant.refusal("compose_tools", goal=[], editor_id="nowhere")
