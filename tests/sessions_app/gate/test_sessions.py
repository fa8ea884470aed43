import pytest
from django.contrib.auth.models import Permission, User
from django.core.exceptions import PermissionDenied
from django.http import Http404

from sessions_app.gate import steps
from sessions_app.gate.models import Event, Session
from sessions_app.gate.signals import session_changed
from sessions_app.gate.wire import Result
from tests.plugin import edit, tags

MOVE = "move up 50"
TWO_EDITS = "move up 50 and add tag Hero"
READY, WAITING = "ready_to_execute", "awaiting_approval"


def test_agent_mode_runs_a_low_risk_action_unasked(plugin):
    session = plugin.start(MOVE)
    assert (session["status"], session["nextActionApproved"]) == (READY, True)
    assert session["nextAction"]["params"]["deltaLocation"] == {"x": 0, "y": 0, "z": 50}
    assert plugin.report(session)["status"] == "completed"


def test_chat_mode_holds_every_action(plugin):
    session = plugin.start(TWO_EDITS, mode="chat")
    assert (session["status"], session["nextActionApproved"]) == (WAITING, False)
    assert plugin.approve(session)["status"] == READY
    assert plugin.report(session)["status"] == WAITING


def test_a_result_reported_twice_counts_once(plugin):
    session = plugin.start(TWO_EDITS)
    first = plugin.report(session, action=0)
    assert plugin.report(session, action=0) == first
    assert Event.objects.count() == 1


def test_an_approval_sent_twice_gets_the_same_answer(plugin):
    session = plugin.start(MOVE, mode="chat")
    assert plugin.approve(session) == plugin.approve(session)
    assert Event.objects.get().by.username == "owner"


@pytest.mark.parametrize("retries", [0, 2])
def test_a_numbered_failure_sent_twice_counts_once(plugin, retries):
    session = plugin.start(MOVE, maxRetries=retries)
    first = plugin.report(session, ok=False, attempt=1)
    assert plugin.report(session, ok=False, attempt=1) == first
    assert Session.objects.get().actions.get().attempts == 1


def test_the_editors_reason_ends_the_message_when_retries_run_out(plugin):
    session = plugin.start(MOVE, maxRetries=1)
    assert plugin.report(session, ok=False)["nextActionAttempts"] == 1
    end = plugin.report(session, ok=False, message="asset not found")
    assert end["status"] == "failed"
    assert end["message"].endswith("Last error: asset not found")


@pytest.mark.parametrize(("mode", "action"), [("chat", 0), ("agent", 1), ("agent", 9)])
def test_a_result_for_an_action_that_was_not_ready_is_refused(plugin, mode, action):
    session = plugin.start(TWO_EDITS, mode=mode)
    response = plugin.post("/v1/session/next", plugin.result(session, action))
    assert response.status_code == 400
    assert f"ction {action}" in response.json()["error"]
    assert plugin.resume(session) == session


def test_an_approved_action_can_still_be_rejected_and_that_is_final(plugin):
    session = plugin.start(MOVE)
    end = plugin.approve(session, approved=False)
    assert "stopCondition=user_denied" in end["message"]
    assert plugin.approve(session) == end


def test_an_action_that_has_run_cannot_be_rejected(plugin):
    session = plugin.start(TWO_EDITS)
    plugin.report(session)
    response = plugin.post("/v1/session/approve", plugin.approval(session, approved=False))
    assert (response.status_code, plugin.resume(session)["status"]) == (400, READY)


def test_an_approval_of_a_stale_revision_is_a_conflict(plugin):
    session = plugin.start(MOVE, mode="chat")
    stale = plugin.approval(session, revision=session["revision"] - 1)
    assert plugin.post("/v1/session/approve", stale).status_code == 409
    assert plugin.approve(session, revision=session["revision"])["status"] == READY


def test_a_delete_is_asked_about_before_earlier_edits_run(plugin):
    session = plugin.start("move Crate_01 up 50, then delete Fence_01", ())
    assert (session["status"], session["nextActionIndex"]) == (WAITING, 1)
    assert plugin.approve(session, action=1)["nextActionIndex"] == 0


def test_manual_stop_is_honoured_without_its_stop_condition(plugin):
    session = plugin.start(MOVE, context={"selection": ["Rock"], "manualStop": True})
    assert session["status"] == "failed"
    assert session["matchedStopCondition"] == {"type": "manual_stop"}


def test_a_checkpoint_cannot_be_cleared_in_advance(plugin, scripted):
    session = scripted(tags(2), {"type": "max_iterations", "value": 2})
    plugin.approve(session, action=1)
    paused = plugin.report(session)
    assert paused["status"] == WAITING
    assert paused["iteration"] == {
        "current": 2,
        "max": 2,
        "actionsPerIteration": 1,
        "checkpointPending": True,
    }
    assert plugin.approve(session, action=1)["status"] == READY


def test_approve_all_stops_at_a_checkpoint(plugin, scripted, owner):
    session = scripted(tags(4), {"type": "max_iterations", "value": 2}, mode="chat")
    steps.approve_all(session["sessionId"], by=owner)
    assert [plugin.report(session, action)["status"] for action in (0, 1)] == [READY, WAITING]


def test_no_progress_ends_a_session_before_its_retries_do(plugin, scripted):
    session = scripted(tags(1), {"type": "no_progress", "iterations": 2}, maxRetries=9)
    assert [plugin.report(session, ok=False)["status"] for _ in range(2)] == [READY, "failed"]


def test_checks_follow_the_progress_of_the_session(plugin, scripted):
    checks = [{"id": kind, "description": kind, "type": kind} for kind in ("constraint", "success")]
    session = scripted(tags(1), checks=checks)
    assert [check["status"] for check in session["checks"]] == ["passed", "pending"]
    end = plugin.report(session)
    assert [check["status"] for check in end["checks"]] == ["passed", "passed"]
    assert end["matchedStopCondition"] == {"type": "all_checks_passed"}


def test_a_delete_that_nobody_asked_for_fails_the_session(scripted):
    session = scripted([edit("deleteActor")])
    assert session["status"] == "failed"
    assert "delet" in session["message"].partition("Last error:")[2]


def test_only_its_owner_or_an_approver_sees_a_session(plugin):
    session = plugin.start(MOVE, mode="chat")["sessionId"]
    stranger, approver = User.objects.create(username="a"), User.objects.create(username="b")
    approver.user_permissions.add(Permission.objects.get(codename="decide_session"))
    with pytest.raises(Http404):
        steps.approve(session, 0, True, by=stranger)
    assert steps.approve(session, 0, True, by=approver).status == READY
    with pytest.raises(PermissionDenied):
        steps.report(session, Result(action_index=0, ok=True), by=approver)


def test_each_change_is_announced_once_after_its_commit(plugin, django_capture_on_commit_callbacks):
    heard = []

    def listen(decision, **_):
        heard.append(decision.status)

    session_changed.connect(listen)
    with django_capture_on_commit_callbacks(execute=True):
        session = plugin.start(MOVE, mode="chat")
        plugin.approve(session)
        plugin.approve(session)
        assert heard == []
    session_changed.disconnect(listen)
    assert heard == [WAITING, READY]


@pytest.mark.parametrize(("action", "status"), [("approve", READY), ("reject", "failed")])
def test_the_admin_decides_through_the_gate(plugin, client, action, status):
    session = plugin.start(MOVE, mode="chat")
    form = {"action": action, "_selected_action": session["sessionId"]}
    client.post("/admin/sessions_app/session/", form, headers={"host": "127.0.0.1"})
    assert plugin.resume(session)["status"] == status
