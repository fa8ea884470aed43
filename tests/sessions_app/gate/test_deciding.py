"""What people are shown of a session, and who decides it."""

from copy import deepcopy
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from sessions_app.tasks import sweep
from tests.access.team import Team
from tests.level import LEVEL_JSON
from tests.sessions_app.gate.people import Assistant, Page, action


@pytest.mark.parametrize(
    ("prompts", "label", "field", "value"),
    [
        (["sun intensity 3", "sun intensity 8"], "Sun", "intensity", 8),
        ([f"set the scale of Bench to {n}" for n in (4, 2, 3)], "Bench", "scale", [3, 3, 3]),
    ],
)
def test_approve_all_shown_runs_the_oldest_first(sandbox, prompts, label, field, value):
    sessions = [sandbox.ask(prompt, mode="chat") for prompt in prompts]
    assert Page().approve_shown() == f"Approved {len(prompts)} sessions."
    assert {sandbox.resume(session)["status"] for session in sessions} == {"completed"}
    assert sandbox.actor(label)[field] == value


def test_approve_all_shown_does_not_count_a_plan_that_still_waits(sandbox):
    sessions = [sandbox.ask(f"move Bench up {height}", mode="chat") for height in (50, 7)]
    toast = Page().approve_shown()
    statuses = [sandbox.resume(session)["status"] for session in sessions]
    assert statuses == ["completed", "awaiting_approval"]
    assert "Approved 1 session." in toast
    assert sandbox.actor("Bench")["location"][2] == 50


@pytest.mark.parametrize("risky", ["delete Table", "move Statue up 5 then delete Table"])
def test_approve_all_shown_leaves_a_high_risk_plan_to_its_own_button(sandbox, risky):
    sandbox.ask("tag Bench Seat", mode="chat")
    session = sandbox.ask(risky, mode="chat")
    assert "Approved 1 session." in Page().approve_shown()
    assert sandbox.resume(session) == session
    assert sandbox.actor("Table")


@pytest.mark.parametrize(
    "prompt", ["move Bench up 50 and tag it Seat", "tag Bench Seat then raise it 5"]
)
def test_a_plan_rejected_half_way_is_partly_applied_wherever_it_is_shown(sandbox, prompt):
    chat = sandbox.new_chat()
    session = sandbox.ask(prompt, mode="chat", chatId=chat)
    sandbox.approve(session)
    sandbox.approve(session, 1, approved=False)
    for page in (Page(), Page.of(session), Page(f"/?chat={chat}")):
        assert "Partly applied" in page.badges
    assert "partly applied" in sandbox.said(chat)[-1].lower()


def test_a_plan_that_fails_half_way_is_partly_applied_too(plugin):
    session = plugin.start("move up 50 then rotate yaw 90", maxRetries=0)
    plugin.report(session)
    plugin.report(session, 1, ok=False)
    assert "Partly applied" in Page().badges


def test_a_plan_rejected_at_once_is_rejected(sandbox):
    sandbox.approve(sandbox.ask("move Bench up 50 and tag it Seat", mode="chat"), approved=False)
    assert {"Rejected", "Partly applied"} & set(Page().badges) == {"Rejected"}


@pytest.mark.parametrize(
    ("command", "key", "asset"),
    [
        ("scene.setComponentMaterial", "materialPath", "M_Wood.M_Wood"),
        ("scene.setComponentStaticMesh", "meshPath", "SM_Seat.SM_Seat"),
    ],
)
def test_assets_that_share_a_name_are_told_apart(desk, command, key, asset):
    def bench(folder):
        actor, path = deepcopy(desk.bench()), f"/Game/{folder}/{asset}"
        actor["components"][0] |= {"mesh": path} if key == "meshPath" else {"materials": [path]}
        return actor

    desk.register(level={"mapName": LEVEL_JSON["mapName"], "actors": [bench("Town")]})
    params = {"componentName": "StaticMeshComponent0", key: f"/Game/Castle/{asset}"}
    session = Assistant().propose(action(command, "Bench", **params), editorId="desk")
    ((row,),) = [change["values"] for change in Assistant().report(session)["preview"]["changes"]]
    assert ("Town" in row["before"], "Castle" in row["after"]) == (True, True)
    desk.approve(session)
    (difference,) = desk.finish(desk.claim(), actors=[bench("Ship")])["differences"]
    assert ("Castle" in difference["expected"], "Ship" in difference["actual"]) == (True, True)


@pytest.mark.parametrize("mode", [{"mode": "agent"}, {}], ids=["agent mode", "the session's mode"])
def test_an_approvers_undo_waits_for_the_levels_owner_and_names_who_asked(db, settings, mode):
    settings.CALLER_IS_OWNER = False
    team = Team()
    designer, approver = team.designer, team.approver
    designer.send("PUT", "/v1/editors/desk", {"project": "Harbour", "level": LEVEL_JSON})
    chat = designer.new_chat()
    session = designer.start("move Bench up 50", (), editorId="desk", chatId=chat)
    designer.report(session)
    undo = approver.ok("/v1/session/undo", {"sessionId": session["sessionId"], **mode})["decision"]
    assert undo["status"] == "awaiting_approval"
    assert "approver" in Page.of(undo, designer.user).text
    thread = Page(f"/?chat={chat}&editor=desk", designer.user).text
    assert "You: Undo" not in thread
    assert "approver" in thread
    assert designer.approve(undo)["status"] == "ready_to_execute"


@pytest.mark.parametrize("prompt", ["delete Bench", "move Bench up 50"])
@pytest.mark.parametrize("way", ["admin", "workspace"])
def test_erasing_a_chat_withdraws_what_waits_in_it(sandbox, prompt, way):
    chat = sandbox.new_chat()
    session = sandbox.ask(prompt, mode="chat", chatId=chat)
    other = sandbox.ask("delete Table", chatId=sandbox.new_chat())
    paths = {
        "admin": f"/admin/sessions_app/chat/{chat}/delete/",
        "workspace": f"/workspace/chats/{chat}/erase",
    }
    Page().client.post(paths[way], {"post": "yes"})
    assert sandbox.get(f"/v1/chats/{chat}").status_code == 404
    sandbox.post("/v1/session/approve", sandbox.approval(session))
    assert (sandbox.resume(session)["status"], sandbox.level()) == ("failed", LEVEL_JSON)
    assert sandbox.resume(other)["status"] == "awaiting_approval"


@pytest.mark.parametrize("mode", ["chat", "agent"])
def test_a_session_that_the_stock_plugin_left_expires_after_three_days(plugin, mode):
    session, began = plugin.start("move up 50", mode=mode), timezone.now()
    in_use = plugin.start("move up 50 then rotate yaw 90")
    with time_machine.travel(began + timedelta(hours=71)):
        sweep()
        assert Page().button("reject", session)
        plugin.report(in_use)
    with time_machine.travel(began + timedelta(hours=73)):
        sweep()
    ended = plugin.resume(session)
    assert (ended["status"], "expired" in ended["message"].lower()) == ("failed", True)
    assert plugin.resume(in_use)["status"] == "ready_to_execute"
