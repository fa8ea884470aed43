from datetime import timedelta

import time_machine
from django.utils import timezone

from sessions_app.delivery import claims
from sessions_app.gate.locking import lock_session
from sessions_app.gate.models import Session
from sessions_app.tasks import sweep
from tests.level import LEVEL_JSON
from tests.plugin import Plugin

WAITING = "awaiting_approval"


def test_the_sandbox_runs_ready_actions_by_itself(sandbox):
    assert sandbox.ask("move Bench up 50 and tag it Seat")["status"] == "completed"
    bench = sandbox.actor("Bench")
    assert (bench["location"], bench["tags"]) == ([500, -400, 50], ["Seat"])


def test_the_sandbox_runs_nothing_that_waits(sandbox):
    session = sandbox.ask("delete Bench")
    sweep()
    assert (session["status"], sandbox.level()) == (WAITING, LEVEL_JSON)


def test_a_spawned_cube_has_a_mesh(sandbox):
    sandbox.finish(sandbox.ask("spawn a cube at 0, 0, 100"))
    assert "Cube" in sandbox.level()["actors"][-1]["components"][0]["mesh"]


def test_the_sweep_runs_work_whose_hint_was_lost(api, sandbox):
    Plugin(api.post).start("move Bench up 50", (), editorId="sandbox")
    assert sandbox.actor("Bench")["location"][2] == 0
    sweep()
    assert sandbox.actor("Bench")["location"][2] == 50


def test_nobody_else_reports_for_the_sandbox(api):
    plugin = Plugin(api.post)
    session = plugin.start("move Bench up 50", (), editorId="sandbox")
    assert plugin.post("/v1/session/next", plugin.result(session)).status_code == 403


def test_an_action_whose_actor_changed_goes_back_for_approval(sandbox):
    session = sandbox.ask("move Bench up 50", mode="chat")
    sandbox.ask("move Bench up 7")
    again = sandbox.approve(session)
    assert (again["status"], again["revision"]) == (WAITING, 2)
    assert sandbox.actor("Bench")["location"][2] == 7
    sandbox.approve(session, revision=2)
    assert sandbox.actor("Bench")["location"][2] == 57
    sandbox.finish(sandbox.undo(session).json()["decision"])
    assert sandbox.actor("Bench")["location"][2] == 7


def test_a_change_between_approval_and_execution_is_caught_too(api, sandbox):
    session = Plugin(api.post).start("move Bench up 50", (), editorId="sandbox")
    moved = [
        a | {"location": [500, -400, 7]} if a["label"] == "Bench" else a
        for a in LEVEL_JSON["actors"]
    ]
    api.put("/v1/editors/sandbox/level", LEVEL_JSON | {"actors": moved})
    sweep()
    assert (sandbox.resume(session)["status"], sandbox.actor("Bench")["location"][2]) == (
        WAITING,
        7,
    )


def test_a_change_to_another_actor_holds_nothing_up(sandbox):
    session = sandbox.ask("move Bench up 50 and tag it Seat", mode="chat")
    sandbox.ask("move Table up 7")
    assert sandbox.finish(session)["revision"] == 1


def test_a_session_fails_if_its_actor_is_gone(sandbox):
    session = sandbox.ask("move Bench up 50", mode="chat")
    sandbox.finish(sandbox.ask("delete Bench"))
    assert sandbox.approve(session)["message"].endswith("Bench is no longer in the level.")


def test_a_plan_for_one_map_never_runs_in_another(api, sandbox):
    session = sandbox.ask("delete Fence_01")
    api.put("/v1/editors/sandbox/level", LEVEL_JSON | {"mapName": "L_Other"})
    assert "L_HarbourYard, but the editor has L_Other" in sandbox.approve(session)["message"]
    assert sandbox.actor("Fence_01")


def test_a_claim_that_expires_asks_a_person(api, sandbox):
    api.put("/v1/editors/desk", {"project": "Harbour", "level": LEVEL_JSON})
    session = sandbox.ask("move Bench up 50", editorId="desk")
    with lock_session(session["sessionId"], by=None, route="test") as locked:
        assert claims.take(locked) == [0]
    sweep()
    assert sandbox.resume(session)["nextActionState"] == "claimed"
    with time_machine.travel(timezone.now() + timedelta(minutes=3)):
        sweep()
    now = sandbox.resume(session)
    assert (now["status"], now["nextActionState"]) == (WAITING, "unknown")


def test_a_waiting_preview_is_refreshed_without_anyone_asking(sandbox):
    stale, other = (sandbox.ask(f"set z of {a} to 300", mode="chat") for a in ("Bench", "Table"))
    sandbox.ask("move Bench up 7")
    with time_machine.travel(timezone.now() + timedelta(seconds=5)):
        sweep()
    rows = [Session.objects.get(pk=session["sessionId"]) for session in (stale, other)]
    assert [row.revision for row in rows] == [2, 1]
    assert "293 cm up" in rows[0].plan.summary
