import pytest

from orchestration.composer import tasks
from orchestration.composer.runs import worker
from sessions_app.delivery import sandbox
from sessions_app.gate import steps
from sessions_app.gate.models import Session
from tests.orchestration.composer.driving import RAISE_BARREL, called, tool


@pytest.fixture
def waiting(composer, agent):
    """The session of a run that edits the level and then has one step left."""
    composer.add(tool("raise", "raised", actions=[RAISE_BARREL]))
    composer.add(tool("raise too", "raised", cost=5, actions=[RAISE_BARREL]))
    composer.register("camera", agent, tool("shoot", "shot", "raised"))
    answer = composer.send("shot", "t").json()
    assert answer["status"] == "processing"
    return answer["result"]["session_id"]


def test_an_edit_waits_for_approval_and_the_run_then_goes_on(
    api, composer, agent, waiting, owner, django_capture_on_commit_callbacks
):
    before = api.get("/v1/editors/sandbox/level").json()
    assert (worker.unattended(), agent.calls) == ([], [])
    with django_capture_on_commit_callbacks(execute=True):
        steps.approve_all(waiting, by=owner)
    assert composer.status("t")["result"]["plan"] == ["raise", "shoot"]
    assert (composer.status("t")["status"], called(agent)) == ("success", ["shoot"])
    assert api.get("/v1/editors/sandbox/level").json() != before


def test_the_sweep_notices_a_decision_whose_signal_was_lost(composer, waiting, owner):
    steps.approve_all(waiting, by=owner)
    sandbox.run_ready()
    tasks.sweep_runs()
    assert composer.status("t")["status"] == "success"


def test_a_rejection_ends_the_run_without_another_edit(composer, agent, waiting, owner):
    steps.reject(waiting, by=owner)
    tasks.sweep_runs()
    assert "rejected" in composer.status("t")["error"]["message"]
    assert (Session.objects.count(), agent.calls) == (1, [])


def test_cancelling_withdraws_the_edit(api, composer, waiting):
    run = api.post("/v1/runs/t/cancel").json()["run"]
    assert [step["status"] for step in run["steps"]] == ["cancelled", "dropped"]
    assert Session.objects.get(pk=waiting).status == "failed"
    assert composer.status("t")["result"]["status"] == "cancelled"


def test_an_agents_actions_go_to_the_gate_under_its_name(composer, agent):
    agent.handler = lambda call: {"actions": [RAISE_BARREL]}
    composer.register("mover", agent, tool("raise", "raised"))
    session = Session.objects.get(pk=composer.result("raised")["session_id"])
    assert (session.plan.client, session.status) == ("mover", "awaiting_approval")


def test_an_edit_that_cannot_be_made_is_planned_around(composer, agent):
    agent.handler = lambda call: {"actions": [{"command": "scene.explode"}]}
    composer.register("mover", agent, tool("explode", "raised"))
    composer.add(tool("raise", "raised", cost=5, actions=[RAISE_BARREL]))
    result = composer.result("raised")
    assert (result["plan"], result["run_status"]) == (["raise"], "awaiting_approval")
    assert "is not a command" in result["failures"][0]["error"]


def test_an_output_that_is_only_called_actions_is_no_edit(composer, agent):
    agent.handler = lambda call: {"actions": ["walk", "run"]}
    composer.register("animator", agent, tool("rig", "rigged"))
    assert composer.result("rigged")["result"][0]["outputs"] == {"actions": ["walk", "run"]}


def test_other_steps_run_while_an_edit_waits_and_a_rejection_withdraws_the_other_edit(
    composer, agent, owner
):
    composer.add(*(tool(name, name, actions=[RAISE_BARREL]) for name in "ab"))
    composer.register("camera", agent, tool("c", "c"), tool("d", "d", "c"))
    result = composer.result(goal=["a", "b", "d"], task_id="t")
    assert (result["run_status"], called(agent)) == ("awaiting_approval", ["c", "d"])
    steps.reject(Session.objects.latest("created_at").id, by=owner)
    tasks.sweep_runs()
    assert composer.status("t")["status"] == "failed"
    assert [session.status for session in Session.objects.all()] == ["failed", "failed"]


def test_resuming_does_not_repeat_an_edit_that_a_cancellation_came_too_late_for(
    api, composer, agent, waiting, owner
):
    steps.approve_all(waiting, by=owner)
    sandbox.run_ready()
    api.post("/v1/runs/t/cancel")
    assert api.post("/v1/runs/t/resume").json()["run"]["status"] == "succeeded"
    assert (Session.objects.count(), called(agent)) == (1, ["shoot"])
