import re

import pytest
from django.contrib.auth.models import Permission, User
from django.test import Client

from orchestration.models import AgentEvent, AgentRecord, ConflictReview
from sessions_app.gate.models import Session, TrustedClient
from tests.orchestration.conflicts.proposing import ballot, lift, proposal, winner
from tests.plugin import edit

A, B = proposal("a", 0.9, actions=[lift(10)]), proposal("b", 0.82, actions=[lift(70)])


def records(api):
    rows = api.get("/v1/agent-records").json()["records"]
    return {row["agentId"]: (row["chosen"], row["passedOver"]) for row in rows}


def test_a_close_call_opens_one_review_and_one_event_however_often_it_is_sent(api, resolve):
    result = resolve(A, B, task_id="t1")
    assert resolve(A, B, task_id="t1") == result
    event = AgentEvent.objects.get()
    assert (event.event_type, event.task_id) == ("creative_conflict_review_needed", "t1")
    assert event.data["proposals"] == [A, B]
    [review] = api.get("/v1/reviews", {"status": "open"}).json()["reviews"]
    assert review["id"] == result["review_id"]
    assert "70" in review["proposals"][1]["steps"][0]
    assert not Session.objects.exists()


def test_a_clear_winners_actions_wait_at_the_gate_even_under_a_trusted_name(resolve, owner):
    TrustedClient.objects.create(name="agent_a", user=owner)
    result = resolve(A, proposal("b", 0.1))
    assert result["session_status"] == "awaiting_approval"
    assert Session.objects.get(pk=result["session_id"]).plan.client.startswith("agent_a")


def test_actions_that_are_only_part_of_a_design_open_no_session(resolve):
    assert "session_id" not in resolve(proposal("a", actions=["jump", "crouch"]))


def test_a_choice_opens_one_session_and_cannot_be_changed(api, resolve, choose):
    result = resolve(A, B)
    first = choose(result, "b").json()
    assert choose(result, "b").json() == first
    assert choose(result, "a").status_code == 409
    session = Session.objects.get()
    assert str(session.id) == first["review"]["sessionId"]
    assert session.plan.actions[0]["params"]["deltaLocation"]["z"] == 70
    assert records(api) == {"agent_a": (0, 1), "agent_b": (1, 0)}


def test_a_choice_that_cannot_run_leaves_the_review_open(api, resolve, choose):
    result = resolve(A, proposal("b", 0.9, actions=[lift(1, "Ghost")]))
    assert "no actor called Ghost" in api.get("/reviews").text
    assert "no actor called Ghost" in choose(result, "b").json()["error"]
    assert "must be one of a, b" in choose(result, "z").json()["error"]
    assert records(api) == {}
    assert choose(result, "a").status_code == 200


def test_a_choice_that_the_policy_denies_leaves_the_review_open(api, resolve, choose, settings):
    settings.AGENT_POLICY_MAX_DELETE_BY_NAME_COUNT = 1
    result = resolve(A, proposal("b", 0.9, actions=[edit("deleteActor", names=["Bench", "Table"])]))
    assert "The policy denies" in choose(result, "b").json()["error"]
    assert (records(api), Session.objects.count()) == ({}, 0)
    assert choose(result, "a").status_code == 200


def test_rival_edits_are_drawn_side_by_side(api, resolve):
    resolve(A, proposal("b", 0.9, actions=[lift(300, "Table")]), proposal("c", 0.9, wood="oak"))
    row = re.search(r"Picture</th>(.*?)</tr>", api.get("/reviews").text, re.DOTALL)[1]
    first, second, third = row.split("<td>")[1:]
    assert ("<svg" in first, "<svg" in second, "<svg" in third) == (True, True, False)
    assert first != second


def test_dismissing_changes_neither_the_level_nor_a_record(api, resolve, choose):
    result = resolve(A, B)
    answer = api.post(f"/v1/reviews/{result['review_id']}/dismiss").json()
    assert answer["review"]["status"] == "dismissed"
    assert choose(result, "a").status_code == 409
    assert (records(api), Session.objects.count()) == ({}, 0)


def test_a_record_tips_close_calls_and_votes_until_it_is_reset(api, resolve, choose):
    votes = {"strategy": "vote", "ballots": [ballot("agent_a", "ab"), ballot("agent_b", "ba")]}
    choose(resolve(A, B), "b")
    again = resolve(A, B)
    assert (winner(again), again["needs_review"]) == ("b", True)
    assert "on the record of agent_b" in again["explanation"]
    assert winner(resolve(A, proposal("b", 0.8))) == "a"
    vote = resolve(A, B, **votes)
    assert (winner(vote), vote["tied"]) == ("b", [])
    assert api.post("/v1/agent-records/reset", {"agentId": "agent_b"}).json()["count"] == 1
    assert records(api) == {"agent_a": (0, 1)}
    api.post("/v1/agent-records/reset")
    assert winner(resolve(A, B)) == "a"
    assert resolve(A, B, **votes)["tied"] == ["a", "b"]


def test_an_agent_that_was_clearly_behind_loses_nothing(api, resolve, choose):
    choose(resolve(A, B, proposal("c", 0.1)), "a")
    assert "agent_c" not in records(api)


def test_the_admin_adds_a_policy_and_resets_a_record(resolve):
    admin = Client(headers={"host": "127.0.0.1:4317"})
    policy = {"pattern": "door", "strategy": "human", "threshold": "0.1"}
    admin.post("/admin/orchestration/conflictpolicy/add/", policy)
    assert resolve(proposal("a"))["needs_review"]
    record = AgentRecord.objects.create(agent_id="agent_a", chosen=2)
    assert "1.50" in admin.get("/admin/orchestration/agentrecord/").text
    reset = {"action": "reset", "_selected_action": record.pk}
    admin.post("/admin/orchestration/agentrecord/", reset)
    assert not AgentRecord.objects.exists()


@pytest.mark.parametrize("may_decide", [False, True])
def test_seeing_and_deciding_anothers_review_needs_the_permission(resolve, settings, may_decide):
    review_id = resolve(A, B)["review_id"]
    AgentRecord.objects.create(agent_id="veteran", chosen=2)
    settings.CALLER_IS_OWNER = False
    guest, tab = User.objects.create_user("guest"), Client(headers={"host": "127.0.0.1:4317"})
    if may_decide:
        guest.user_permissions.add(Permission.objects.get(codename="decide_session"))
    tab.force_login(guest)
    assert (review_id in tab.get("/reviews").text) == may_decide
    tab.post(f"/reviews/{review_id}/choose", {"proposalId": "a"})
    tab.post("/reviews/reset")
    assert (ConflictReview.objects.get().status == "decided") == may_decide
    assert AgentRecord.objects.exists() != may_decide
    assert not Session.objects.filter(owner=guest).exists()


def test_a_nul_in_the_reset_form_is_refused(db):
    tab = Client(headers={"host": "127.0.0.1:4317", "hx-request": "true"})
    assert "Null characters" in tab.post("/reviews/reset", {"agentId": "a\0b"})["HX-Trigger"]


def test_the_page_marks_only_differences_even_at_the_end_of_long_designs(api, resolve):
    shared = {f"part{number}": "same" for number in range(100)}
    a = proposal("a", **shared, size=3, lore="x" * 5000 + "dawn", bell="<b>")
    b = proposal("b", **shared, size="3", lore="x" * 5000 + "dusk")
    resolve(a, b)
    marked = [
        text[-20:].lstrip("x") for text in re.findall("<mark>(.*?)<", api.get("/reviews").text)
    ]
    assert sorted(marked) == ["&lt;b&gt;", "&quot;3&quot;", "3", "dawn", "dusk"]


def test_the_parts_of_a_design_are_named_in_words(api, resolve):
    resolve(A, B)
    assert "Actions 1, delta location, z" in api.get("/reviews").text
