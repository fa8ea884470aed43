import json
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from uuid import uuid4

import pytest
from django.contrib.auth.models import User
from mcp.shared.exceptions import MCPError

from sessions_app.mcp import tools, wire
from tests.mcp.connecting import connected, decide, session_of
from tests.plugin import edit

DELETE = edit("deleteActor", names=["Bench"])


def outcome(assistant, report):
    return assistant.wait_for_session(sessionId=session_of(report), timeoutSeconds=60)


def labels(found):
    return [actor["label"] for actor in found["actors"]]


def test_a_delete_waits_for_a_person_and_can_then_be_undone(assistant, sandbox):
    report = assistant.propose_actions(actions=[DELETE], title="Clear the yard")
    assert (report["decision"]["status"], report["risk"]) == ("awaiting_approval", "high")
    assert [(c["label"], c["change"]) for c in report["preview"]["changes"]] == [
        ("Bench", "delete")
    ]
    assert "Clear the yard" in sandbox.http.get(report["url"]).text

    session = session_of(report)
    with pytest.raises(MCPError, match="There is no tool approve") as unknown:
        assistant.approve(sessionId=session)
    assert unknown.value.code == -32602
    assert "approved is not allowed" in assistant.refusal(
        "wait_for_session", sessionId=session, approved=True
    )
    assert "mode is not allowed" in assistant.refusal(
        "propose_actions", actions=[DELETE], mode="agent"
    )
    still = assistant.wait_for_session(sessionId=session, timeoutSeconds=0.05)
    assert still["decision"]["status"] == "awaiting_approval"
    assert labels(assistant.find_actors(query="bench")) == ["Bench"]

    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(outcome, assistant, report)
        decide(sandbox, report)
        assert waiting.result()["decision"]["status"] == "completed"
    assert labels(assistant.find_actors(query="bench")) == []

    undo = assistant.undo_session(sessionId=session)
    assert undo["decision"]["status"] == "awaiting_approval"
    assert "test-assistant, for owner" in sandbox.http.get(undo["url"]).text
    decide(sandbox, undo)
    assert outcome(assistant, undo)["decision"]["status"] == "completed"
    assert labels(assistant.find_actors(query="bench")) == ["Bench"]


def test_even_a_small_edit_in_words_waits_and_a_rejection_is_its_outcome(assistant, sandbox):
    report = assistant.plan_request(prompt="move it up 50", selection=["Bench"])
    assert (report["decision"]["status"], report["risk"]) == ("awaiting_approval", "low")
    decide(sandbox, report, approved=False)
    ended = outcome(assistant, report)
    assert (report["outcome"], ended["outcome"]) == ("waiting", "rejected")
    assert "Rejected by user" in ended["decision"]["message"]


def test_words_that_plan_nothing_get_a_reply(assistant, sandbox):
    report = assistant.plan_request(prompt="move the Bench")
    assert report["preview"]["actorsChanged"] == 0
    assert "?" in report["assistantText"]
    assert report["advice"].startswith("Nothing was changed")
    for told in (report, outcome(assistant, report)):
        assert told["outcome"] == "nothing_done"
        assert told["decision"]["message"].startswith("Nothing was done.")


def test_a_large_plan_is_told_briefly_and_can_be_read_in_pages(assistant, sandbox):
    light = {"actorClass": "PointLight"}
    actions = [
        {
            "command": "scene.spawnActor",
            "params": light | {"location": [n, 0, 300], "label": f"L{n}"},
        }
        for n in range(50)
    ]
    report = assistant.propose_actions(actions=actions)
    decide(sandbox, report)
    ended = outcome(assistant, report)
    assert (ended["outcome"], ended["preview"]["counts"]) == ("applied", {"add": 50})
    assert len(json.dumps(report)) < 4000
    assert len(json.dumps(ended)) < 2000
    seen, offset = [], 0
    while offset is not None:
        page = assistant.preview(sessionId=session_of(report), offset=offset, limit=30)["preview"]
        seen += [change["label"] for change in page["changes"]]
        offset = page.get("nextOffset")
    assert sorted(seen) == sorted(f"L{n}" for n in range(50))


def test_a_preview_says_which_problems_a_plan_would_add(assistant, sandbox):
    (note,) = assistant.preview(prompt="move the Bench up 50")["notes"]
    assert "Bench floats 50 cm above Floor" in note


def test_arguments_are_read_as_models_write_them(assistant, sandbox):
    as_text = DELETE | {"params": json.dumps(DELETE["params"])}
    for actions in (json.dumps([DELETE]), [json.dumps(DELETE)], DELETE, [as_text]):
        forecast = assistant.preview(actions=actions, sessionId="", prompt="", editorId="")
        assert forecast["preview"]["counts"] == {"delete": 1}
    found = assistant.find_actors(
        limit="2", selected="false", where='{"kind": "crate"}', fields="label", query="0"
    )
    assert (labels(found), found["total"]) == (["Crate_01", "Crate_02"], 4)


def test_no_wait_outlasts_a_client_that_gives_up_after_a_minute(api, monkeypatch):
    task = {"prompt": "delete the Bench", "editorId": "sandbox", "mode": "chat"}
    session = api.post("/v1/session/start", task).json()["decision"]["sessionId"]
    paused = []
    monkeypatch.setattr(tools, "time", SimpleNamespace(monotonic=lambda: sum(paused)))
    wait = wire.Wait(session_id=session, timeout_seconds=300)
    for pause in tools.wait_for_session(wait, by=User.objects.get(username="owner"), link=str):
        paused.append(pause)  # noqa: PERF402 (the clock reads the list meanwhile)
    assert 45 < sum(paused) < 55


def test_a_misspelt_command_is_the_only_fault_named(assistant):
    reason = assistant.refusal("propose_actions", actions=[edit("deleteActors")])
    assert reason.endswith("is not a command; did you mean scene.deleteActor?")


def test_a_preview_expands_a_layout_and_stores_nothing(assistant, sandbox):
    waiting = sandbox.http.get("/approvals/count").text
    place = {"command": "layout.placeAt", "params": {"actorNames": ["Bench"], "z": 300}}
    forecast = assistant.preview(actions=[place])
    assert [action["command"] for action in forecast["actions"]] == ["scene.modifyActor"]
    ((value,),) = [change["values"] for change in forecast["preview"]["changes"]]
    assert (value["field"], value["after"].endswith("300)")) == ("location", True)
    assert assistant.preview(prompt="delete the Bench")["risk"] == "high"
    assert sandbox.http.get("/approvals/count").text == waiting


def test_it_means_what_the_editor_has_selected(assistant, site):
    actors = site.http.get("/v1/editors/sandbox/level").json()["actors"]
    actors = [actors[0] | {"name": name, "label": name} for name in ("A", "B")]
    level = {"mapName": "L_Mcp", "actors": actors}
    site.http.put("/v1/editors/mcp", json={"project": "Game", "level": level}).raise_for_status()
    change = {"mapName": "L_Mcp", "selection": ["B"]}
    site.http.patch("/v1/editors/mcp/level", json=change).raise_for_status()
    pages = [assistant.list_editors(limit=1)]
    while pages[-1]["hasMore"]:
        pages.append(assistant.list_editors(limit=200, offset=pages[-1]["nextOffset"]))
    assert "mcp" in [editor["id"] for page in pages for editor in page["editors"]]
    assert labels(assistant.find_actors(editorId="mcp", selected=True)) == ["B"]
    lift = edit("modifyActor", names=(), target="selection", deltaLocation={"x": 0, "y": 0, "z": 5})
    for subject in ({"prompt": "move it up 50"}, {"actions": [lift]}):
        (change,) = assistant.preview(editorId="mcp", **subject)["preview"]["changes"]
        assert change["name"] == "B"


def test_pages_of_actors_and_assets_hold_each_match_once(assistant, sandbox):
    first = assistant.find_actors(query=" CRATE ", limit=3)
    rest = assistant.find_actors(query="crate", limit=3, offset=first["nextOffset"], tag=None)
    assert labels(first) + labels(rest) == [f"Crate_0{number}" for number in (1, 2, 3, 4)]
    assert (first["total"], first["hasMore"], rest["hasMore"]) == (4, True, False)
    assert labels(assistant.find_actors(actorClass="skylight", folder="lighting")) == ["SkyLight"]
    assert assistant.find_actors(folder="light")["total"] == 0
    found = assistant.find_assets(query="rock", kind="material", limit=1, offset=1)
    assert (found["total"], found["assets"][0]["path"][-12:]) == (2, "M_Rock_Mossy")


@pytest.mark.parametrize(
    ("tool", "arguments", "reason"),
    [
        ("find_actors", {"editorId": "nowhere"}, "There is no editor nowhere"),
        ("find_actors", {"limit": 0}, "limit must be greater than or equal to 1"),
        ("find_actors", {"limit": "five"}, "limit must be a whole number"),
        ("find_actors", {"where": '{"kind": "a\\u0000"}'}, "where must be an object"),
        ("measure", {"actors": ["Bnch"]}, "Nearest: Bench"),
        ("preview", {"actions": "[{"}, "actions must be a list"),
        ("plan_request", {}, "prompt is required"),
        ("plan_request", {"prompt": "a" * 16_001}, "AGENT_MAX_PROMPT_LENGTH"),
        ("preview", {}, "exactly one of prompt, actions and sessionId"),
        ("propose_actions", {"actions": [edit("deleteActor", names=["Ghost"])]}, "called Ghost"),
        ("propose_actions", {"actions": []}, "actions must not be empty"),
        ("propose_actions", {"actions": [DELETE] * 20_001}, "at most 20,000"),
        ("wait_for_session", {"sessionId": str(uuid4())}, "There is no session"),
        ("undo_session", {"sessionId": "last"}, "sessionId must be a valid UUID"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_call_is_told_its_cause(assistant, sandbox, tool, arguments, reason):
    assert reason in assistant.refusal(tool, **arguments)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_record_names_the_client_on_either_protocol(sandbox, mode):
    name = f"Éditeur 2.0 <{mode}>"
    with connected(sandbox.url, name, mode) as client:
        report = client.plan_request(prompt="delete the Bench")
    decide(sandbox, report, approved=False)
    assert f"Éditeur 2.0 &lt;{mode}&gt;, for owner" in sandbox.http.get(report["url"]).text
    lines = [
        json.loads(line)
        for log in sandbox.folder.glob("*session*.jsonl")
        for line in log.read_text(encoding="utf-8").splitlines()
    ]
    (entry,) = [line for line in lines if line.get("client") == name]
    assert (entry["tool"], session_of(entry)) == ("plan_request", session_of(report))
