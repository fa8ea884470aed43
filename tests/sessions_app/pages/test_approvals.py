import json
import re
from html import unescape

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from sessions_app.gate import machine
from sessions_app.gate.locking import lock_session
from sessions_app.logs import log_store
from sessions_app.models import Event, Session
from sessions_app.pages.approvals.buttons import MAX_AT_ONCE
from sessions_app.pages.approvals.views import MAX_APPROVED
from tests.plugin import edit, tags

TWO_ITERATIONS = {"type": "max_iterations", "value": 2}


class Tab:
    """The Approvals page as it was when it was loaded."""

    def __init__(self, path="/approvals"):
        self.client = Client(headers={"host": "127.0.0.1:4317", "HX-Request": "true"})
        self.html = self.client.get(path).text

    def post(self, path, values):
        events = json.loads(self.client.post(path, values)["HX-Trigger"])
        assert events.keys() & {"live-sessions", "live-resync"}  # either one redraws the page
        return events["toast"]["text"]

    def press(self, name, session):
        button = re.search(f'<button id="{name}-{session["sessionId"]}"[^>]*>', self.html)[0]
        values = re.search("hx-vals='(.*?)'", button)
        path = re.search('hx-post="(.*?)"', button)[1]
        return self.post(path, json.loads(unescape(values[1])) if values else {})

    def submit(self, path, field):
        return self.post(path, {field: re.findall(f'name="{field}" value="(.*?)"', self.html)})

    def approve_shown(self):
        return self.submit("/approvals/approve-shown", "shown")


@pytest.fixture
def waiting(plugin):
    return lambda prompt="move up 50": plugin.start(prompt, mode="chat")


@pytest.fixture
def register(api):
    """Registers the editor `desk`, whose level is one rock."""

    def register(x=0):
        place = {"location": [x, 0, 0], "rotation": [0, 0, 0], "scale": [1, 1, 1]}
        level = {"actors": [{"name": "Rock", "class": "StaticMeshActor", **place}]}
        response = api.put("/v1/editors/desk", {"project": "Quarry", "level": level})
        assert response.status_code == 200, response.text

    return register


def approved_steps(session):
    actions = Session.objects.get(pk=session["sessionId"]).actions
    return [action.index for action in actions.all() if action.progress.cleared]


def lose_the_editor(session):
    with lock_session(session["sessionId"], by=None, route="test") as locked:
        locked.advance(machine.expire_claim(machine.claim(locked.run)))


def test_a_waiting_session_shows_who_asked_the_risk_the_reason_and_the_preview(plugin):
    reason = plugin.start("delete the selection")["message"].partition("approval. ")[2]
    html = unescape(Tab().html)
    assert reason
    for part in ("owner", "High risk", reason, "<table", "Rock"):
        assert part in html


def test_an_approved_session_tells_the_plugins_user_to_resume(plugin, waiting):
    session = waiting()
    Tab().press("approve", session)
    assert "<strong>Resume</strong>" in Tab().html
    assert plugin.resume(session)["status"] == "ready_to_execute"


def test_a_second_click_does_not_approve_the_next_step(plugin, waiting):
    session, tab = waiting("move up 50 then rotate yaw 90"), Tab()
    tab.press("approve", session)
    tab.press("approve", session)
    plugin.report(session)
    assert "moved on" in tab.press("approve", session)
    assert approved_steps(session) == [0]


def test_approve_all_leaves_a_session_that_arrived_meanwhile(waiting):
    first, second, tab, late = waiting(), waiting(), Tab(), waiting()
    assert tab.approve_shown() == "Approved 2 sessions."
    assert [approved_steps(s) for s in (first, second, late)] == [[0], [0], []]


def test_approve_all_goes_on_past_a_session_that_was_rejected_meanwhile(plugin, waiting):
    kept, dropped, tab = waiting(), waiting(), Tab()
    plugin.approve(dropped, approved=False)
    assert "Left out 1" in tab.approve_shown()
    assert (approved_steps(kept), approved_steps(dropped)) == ([0], [])


def test_no_approve_all_passes_a_checkpoint_that_it_did_not_show(plugin, scripted):
    session, tab = scripted(tags(4), TWO_ITERATIONS, mode="chat"), Tab()
    tab.approve_shown()
    plugin.report(session, 0)
    plugin.report(session, 1)
    tab.approve_shown()
    tab.press("approve-all", session)
    assert approved_steps(session) == [0, 1]
    assert "approve-shown" not in Tab().html
    Tab().press("approve-all", session)
    assert approved_steps(session) == [0, 1, 2, 3]


def test_approving_a_risky_step_early_does_not_clear_its_checkpoint_later(plugin, scripted):
    threshold = {"type": "risk_threshold", "maxRisk": "medium"}
    session = scripted(
        [*tags(1), edit("addActorTag", "high", tag="Risky")], TWO_ITERATIONS, threshold
    )
    tab = Tab()
    tab.press("approve", session)
    plugin.report(session, 0)
    assert "moved on" in tab.press("approve", session)
    assert approved_steps(session) == [0]


def test_a_stale_preview_is_refused_and_the_fresh_one_says_why(plugin, register):
    register(x=0)
    session, tab = plugin.start("move up 50", mode="chat", editorId="desk"), Tab()
    register(x=4321)
    assert "the level changed" in tab.press("approve", session)
    assert "Left out 1" in tab.approve_shown()
    assert approved_steps(session) == []
    assert "fresh preview" in Tab().html
    assert "4321" in Tab().html.replace(",", "")


def test_an_action_of_unknown_outcome_runs_again_only_from_its_own_button(plugin, waiting):
    session, tab = waiting(), Tab()
    plugin.approve(session)
    lose_the_editor(session)
    tab.press("approve", session)
    tab.approve_shown()
    assert "Check the level" in Tab().html
    Tab().press("again", session)
    assert plugin.resume(session)["status"] == "ready_to_execute"


def test_rejecting_what_has_already_run_says_so(plugin):
    session, tab = plugin.start("move up 50"), Tab()
    plugin.report(session)
    assert "Too late" in tab.press("reject", session)


def test_a_session_of_the_plugin_points_to_unreals_own_undo(plugin):
    plugin.report(plugin.start("move up 50"))
    assert "Ctrl+Z" in Tab().html
    assert "/undo" not in Tab().html


def test_undo_asks_for_the_reverse_and_the_two_sessions_link_to_each_other(plugin, register):
    register()
    done = plugin.start("move up 50", editorId="desk")
    plugin.report(done)
    assert "Undo requested" in Tab().press("undo", done)
    undo = Session.objects.get(undoes=done["sessionId"])
    assert f'href="/sessions/{undo.id}"' in Tab(f"/sessions/{done['sessionId']}").html
    assert f'href="/sessions/{done["sessionId"]}"' in Tab(f"/sessions/{undo.id}").html


def test_abandoned_sessions_are_paged_and_can_be_rejected_a_page_at_a_time(plugin):
    oldest, *_ = [plugin.start("move up 50") for _ in range(MAX_APPROVED + 1)]
    assert oldest["sessionId"] in Tab("/approvals?approved=2").html
    Tab().submit("/approvals/reject-shown", "session")
    assert str(Session.objects.get(status="ready_to_execute").id) == oldest["sessionId"]


def test_a_full_page_shows_the_newest_in_order_of_arrival(waiting):
    ids = [waiting()["sessionId"] for _ in range(MAX_AT_ONCE + 1)]
    assert re.findall('id="asked-(.*?)"', Tab("/approvals?waiting=junk").html) == ids[1:]


@pytest.mark.parametrize("path", ["approve", "approve-all", "run-again", "it-ran", "approve-shown"])
@pytest.mark.parametrize("shown", ["", "a:b", "a:1:1:0", f"{'0' * 32}:1:1:"])
def test_a_garbled_button_is_refused_in_words(db, path, shown):
    assert "Reload the page" in Tab().post(f"/approvals/{path}", {"shown": shown})


def test_one_user_neither_sees_nor_decides_anothers_session(waiting, settings):
    session, tab = waiting(), Tab()
    settings.CALLER_IS_OWNER = False
    tab.client.force_login(User.objects.create_user("guest"))
    assert session["sessionId"] not in tab.client.get("/approvals").text
    assert tab.client.get("/approvals/count").text == ""
    assert "no session" in tab.press("approve", session)
    assert "no session" in tab.press("reject", session)
    assert not Event.objects.exists()


def test_the_count_is_of_waiting_sessions_and_empty_for_none(api, plugin, waiting):
    plugin.start("move up 50")
    assert api.get("/approvals/count").text == ""
    waiting()
    assert '<span class="count">1</span>' in api.get("/approvals/count").text


def test_each_decision_is_in_the_session_log(waiting):
    first, second = waiting(), waiting()
    Tab().approve_shown()
    Tab().press("reject", first)
    logged = [entry["decision"] for entry in log_store().newest_first("session")][:3]
    assert {(decision["sessionId"], decision["status"]) for decision in logged} == {
        (first["sessionId"], "ready_to_execute"),
        (second["sessionId"], "ready_to_execute"),
        (first["sessionId"], "failed"),
    }


def test_more_sessions_take_no_more_queries(plugin, waiting):
    def queries_after_more():
        waiting("move up 50 then rotate yaw 90")
        plugin.start("move up 50")
        plugin.report(plugin.start("move up 50"))
        plugin.start("delete all the barrels", [], editorId="sandbox")
        with CaptureQueriesContext(connection) as queries:
            Tab()
        return len(queries)

    assert queries_after_more() == queries_after_more() == queries_after_more()
