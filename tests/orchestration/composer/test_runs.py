import io
import json
import re
import threading
from pathlib import Path

import pytest
from django.contrib.auth.models import User
from django.http import Http404
from django.utils import timezone
from PIL import Image

from orchestration.composer import tasks
from orchestration.composer.catalogue.tools import Tool
from orchestration.composer.models import Run
from orchestration.composer.runs import calls, service, worker
from orchestration.composer.runs.steps import State, free_to_start
from orchestration.composer.wire import Composition
from tests.orchestration.agent_stub import Raw
from tests.orchestration.composer.driving import called, tool

MANUAL = (Path(__file__).parents[3] / "docs/tools.md").read_text("utf-8")
CHAIN = [tool("model", "mesh"), tool("bake", "lit", "mesh", parameters={"triangles": "integer"})]


def failing(*tool_ids):
    return lambda call: Raw(status=500) if call["parameters"]["tool_id"] in tool_ids else {}


def test_the_forest_goal_ends_in_a_png_that_its_page_shows(api, composer):
    answer = composer.send("generate_detailed_forest_texture", initial_state={}).json()
    result = answer["result"]
    assert answer["status"] == result["status"] == "success"
    ran = [entry["tool_id"] for entry in result["result"]]
    assert ran == result["plan"] == ["forest_concept", "forest_texture", "forest_detail"]
    url = result["artefacts"][-1]["url"]
    assert Image.open(io.BytesIO(api.get(url).content)).format == "PNG"
    assert f'<img src="{url}"' in api.get(result["url"]).text


def test_outputs_feed_later_inputs(composer, agent):
    agent.handler = lambda call: {"mesh": "rock.fbx", "triangles": 0}
    composer.register("maker", agent, *CHAIN)
    assert composer.result("lit", initial_state={"other": 1})["status"] == "success"
    assert agent.calls[1]["parameters"]["command_type"] == "execute_tool"
    assert agent.calls[1]["parameters"]["inputs"] == {"mesh": "rock.fbx", "triangles": 0}


def test_a_repeated_task_runs_nothing_twice(composer, agent):
    composer.register("maker", agent, *CHAIN)
    assert composer.send("lit", "t").json() == composer.send("lit", "t").json()
    assert called(agent) == ["model", "bake"]


def test_a_retry_carries_its_steps_key(composer, agent):
    agent.handler = lambda call: Raw(status=503) if len(agent.calls) < 3 else {}
    composer.register("maker", agent, *CHAIN)
    assert composer.result("lit")["replans"] == 0
    keys = [headers["Idempotency-Key"] for headers in agent.headers]
    assert keys[0] == keys[1] == keys[2] != keys[3]
    assert keys == [call["parameters"]["idempotency_key"] for call in agent.calls]


def test_a_tool_that_keeps_failing_is_planned_around(composer, agent):
    agent.handler = failing("bake")
    composer.register("maker", agent, *CHAIN, tool("paint", "lit", "mesh", 5))
    result = composer.result("lit")
    assert called(agent) == ["model", "bake", "bake", "bake", "paint"]
    assert (result["plan"], result["cost"], result["replans"]) == (["model", "paint"], 6, 1)
    assert [failure["tool_id"] for failure in result["failures"]] == ["bake"]


def test_with_no_way_round_the_run_fails_and_keeps_what_it_did(composer, agent):
    agent.handler = failing("bake")
    composer.register("maker", agent, *CHAIN)
    answer = composer.send("lit").json()
    assert (answer["status"], answer["result"]["outcome"]) == ("failed", "impossible")
    assert answer["error"]["message"].startswith("bake failed (Agent maker answered HTTP 500)")
    assert [entry["tool_id"] for entry in answer["result"]["result"]] == ["model"]


@pytest.mark.parametrize("reply", [{}, {"cover": None}, {"cover": "three walls"}])
@pytest.mark.parametrize("goal", ["cover", "placed"])
def test_a_tool_that_breaks_its_promise_is_planned_around(composer, agent, goal, reply):
    agent.handler = lambda call: reply if called(agent)[-1] == "idle" else {"cover": []}
    promise = {"outputs": {"cover": "array"}} if goal == "cover" else {}
    place = tool("place", "placed", "cover", parameters={"cover": "array"})
    composer.register(
        "maker", agent, tool("idle", "cover", **promise), tool("sure", "cover", cost=5), place
    )
    result = composer.result(goal)
    assert (result["status"], result["plan"][0]) == ("success", "sure")
    [failure] = result["failures"]
    assert (failure["tool_id"], "promised cover (array)" in failure["error"]) == ("idle", True)


def test_a_goal_that_some_tool_takes_as_a_value_needs_a_value(composer, agent):
    place = tool("place", "placed", "cover", parameters={"cover": "array"})
    composer.register("maker", agent, tool("idle", "cover"), place)
    assert composer.result("cover")["status"] == "failed"


def test_independent_steps_run_at_once_and_the_next_waits_for_them_all(composer, agent):
    together = threading.Barrier(3, timeout=20)

    def answer(call):
        name = call["parameters"]["tool_id"]
        return {} if name == "join" else {name: together.wait() + 1}

    agent.handler = answer
    composer.register("maker", agent, *(tool(n, n) for n in "abc"), tool("join", "all", "a b c"))
    result = composer.result("all")
    assert (result["status"], len(agent.calls)) == ("success", 4)
    assert sorted(agent.calls[3]["parameters"]["inputs"].values()) == [1, 2, 3]


@pytest.mark.parametrize(
    ("first", "second", "at_once"),
    [
        ({"requires": ["a"]}, {"requires": ["a"], "parameters": {"seed": "integer"}}, True),
        ({"provides": ["x"]}, {"parameters": {"source_x": "string"}}, False),
        ({}, {"parameters": {"undeclared": "string"}}, False),
        ({"requires": ["a"]}, {"removes": ["a"]}, False),
        ({"removes": ["a"]}, {"provides": ["a"]}, False),
    ],
)
def test_steps_that_share_a_fact_or_a_value_keep_their_order(first, second, at_once):
    state = State({"a": 1, "seed": 7}, frozenset("a"))
    assert free_to_start([Tool("1", **first), Tool("2", **second)], state) == [0, 1][: 1 + at_once]


def test_a_failure_keeps_the_work_of_the_steps_beside_it(composer, agent):
    agent.handler = failing("a")
    composer.register("maker", agent, tool("a", "x"), tool("b", "y"), tool("c", "x", cost=5))
    assert composer.result(goal=["x", "y"])["status"] == "success"
    assert sorted(called(agent)) == ["a", "a", "a", "b", "c"]


def test_a_failed_run_is_resumed_without_repeating_its_finished_steps(api, composer, agent):
    agent.handler = failing("bake")
    composer.register("maker", agent, *CHAIN)
    assert "Resume run" in api.get(composer.result("lit", "t")["url"]).text
    agent.handler = failing()
    for _ in range(2):
        assert api.post("/v1/runs/t/resume").json()["run"]["status"] == "succeeded"
    assert called(agent) == ["model", "bake", "bake", "bake", "bake"]
    assert agent.calls[-1]["task_id"] != agent.calls[-2]["task_id"]  # or it replays its failure
    answer = composer.status("t")
    assert (answer["status"], answer["result"]["plan"]) == ("success", ["model", "bake"])


def test_the_sweep_starts_a_run_whose_hint_was_lost(composer, agent, owner, monkeypatch):
    composer.register("maker", agent, *CHAIN)
    monkeypatch.setattr(service, "wake", lambda run_id: None)
    run = service.start(Composition(task_goal="lit"), by=owner)
    with worker.leased(run.id):
        tasks.sweep_runs()
        tasks.advance(str(run.id))
        assert agent.calls == []
    tasks.sweep_runs()
    assert called(agent) == ["model", "bake"]


def test_a_worker_that_was_taken_for_dead_writes_nothing(composer, agent, owner, monkeypatch):
    def overtaken(run, step):
        monkeypatch.undo()
        Run.objects.update(leased_until=timezone.now())
        tasks.sweep_runs()
        return lambda: calls.Made({"late": True})

    composer.register("maker", agent, *CHAIN)
    monkeypatch.setattr(calls, "prepare", overtaken)
    assert composer.result("lit")["status"] == "success"
    assert Run.objects.get().state == {"mesh": True, "lit": True}


def test_a_run_is_its_owners_alone(api, composer):
    run_id = composer.result(goal=[], task_id="mine")["run_id"]
    assert api.get("/v1/runs/mine").json()["run"]["runId"] == run_id
    assert [run["taskId"] for run in api.get("/v1/runs").json()["runs"]] == ["mine"]
    with pytest.raises(Http404):
        service.cancel(run_id, by=User.objects.create(username="guest"))


def test_cancelling_an_ended_run_changes_nothing(api, composer):
    composer.send(goal=[], task_id="t")
    assert api.post("/v1/runs/t/cancel").json()["run"]["status"] == "succeeded"


@pytest.mark.parametrize("kind", ["tools", "goals", "runs"])
def test_an_address_that_names_nothing_is_a_404(api, kind):
    assert {api.get(f"/v1/{kind}/{name}").status_code for name in ("x", "a%00b")} <= {400, 404}


def test_the_requests_in_the_manual_work(api):
    requests = re.findall(r"```http\n(\w+) (\S+)\n\n(.*?)```", MANUAL, re.DOTALL)
    answers = [api.request(verb, path, json.loads(body)) for verb, path, body in requests]
    assert [answer.status_code for answer in answers] == [200] * 5
    forest, dry, _, _, edit = (answer.json().get("result") for answer in answers)
    assert forest["status"] == "success"
    assert (dry["plan"], dry["cost"]) == (["unwrap", "bake"], 3)
    assert edit["run_status"] == "awaiting_approval"


def test_the_python_in_the_manual_runs():
    names = {}
    exec(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1], names)
    assert [entry["tool_id"] for entry in names["results"]] == ["write", "shout"]
