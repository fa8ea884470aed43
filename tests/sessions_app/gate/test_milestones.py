from sessions_app.gate.models import StoredPlan
from tests.level import plugin_context

MOVE = "move up 50"


def test_a_wait_and_the_end_are_each_stored_once(plugin):
    chat = plugin.new_chat()
    session = plugin.start("delete it", chatId=chat)
    for _ in range(2):
        plugin.resume(session)
        plugin.approve(session)
    for _ in range(2):
        plugin.report(session)
    asked, wait, end = plugin.said(chat)
    assert (asked, end) == ("delete it", "Done: 1 action ran.")
    assert "Delete Rock." in wait
    assert "It deletes actors." in wait


def test_a_session_keeps_its_first_chat(plugin):
    first, other = plugin.new_chat(), plugin.new_chat()
    session = plugin.start(MOVE, chatId=first)
    plugin.approve(session, approved=False, chatId=other)
    assert (len(plugin.said(first)), plugin.said(other)) == (2, [])


def test_a_session_without_a_chat_takes_the_first_that_is_sent(plugin):
    session, chat = plugin.start(MOVE), plugin.new_chat()
    plugin.resume(session, chatId=chat)
    plugin.report(session)
    assert plugin.said(chat) == ["Done: 1 action ran."]


def test_a_refused_call_is_told_in_the_chat(plugin):
    chat = plugin.new_chat()
    session = plugin.start(MOVE, chatId=chat)
    error = plugin.post("/v1/session/next", plugin.result(session, action=7)).json()["error"]
    assert plugin.said(chat) == [MOVE, error]


def test_a_plan_is_stored_with_the_values_before(plugin):
    plugin.plan(MOVE, context=plugin_context("Crate_01"))
    assert [tuple(a.location) for a in StoredPlan.objects.get().level_before()] == [(200, 100, 0)]


def test_it_means_the_last_plans_targets_when_nothing_is_selected(plugin):
    chat = plugin.new_chat()
    plugin.plan("move Barrel_01 up 10", (), chatId=chat)
    (action,) = plugin.plan("raise it 50", (), chatId=chat)["actions"]
    assert action["params"]["actorNames"] == ["Barrel_01"]


def test_the_plugins_report_settles_whether_a_plan_was_applied(plugin):
    chat = plugin.new_chat()
    for summary in ("Completed.", "1 action failed."):
        plugin.plan(MOVE, chatId=chat)
        plugin.ok(f"/v1/chats/{chat}/details", {"route": "/v1/task/apply", "summary": summary})
    outcomes = StoredPlan.objects.order_by("id").values_list("outcome", flat=True)
    assert list(outcomes) == ["applied", "partly applied"]


def test_a_request_whose_plan_cannot_be_stored_leaves_no_entry(plugin, monkeypatch):
    def full_disk(*_, **__):
        raise OSError(28, "No space left on device")

    chat = plugin.new_chat()
    monkeypatch.setattr(StoredPlan, "__init__", full_disk)
    response = plugin.post("/v1/task/plan", plugin.task(MOVE, chatId=chat))
    assert (response.status_code, plugin.said(chat)) == (500, [])
