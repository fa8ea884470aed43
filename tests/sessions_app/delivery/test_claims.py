from datetime import timedelta

import pytest
import time_machine
from django.contrib.auth.models import User
from django.utils import timezone

from sessions_app.levels.models import Editor
from sessions_app.tasks import sweep
from tests.level import LEVEL_JSON

WAITING = "awaiting_approval"
RAISE = "move Bench up 50"
RAISED = {"location": [500, -400, 50]}


def later(**span):
    with time_machine.travel(timezone.now() + timedelta(**span)):
        sweep()


def test_an_editor_claims_a_whole_plan_and_reports_what_it_read_back(desk):
    session = desk.ask("move Bench up 50 and tag it Seat")
    batch = desk.claim()
    assert (batch["project"], batch["mapName"]) == ("Harbour", "L_HarbourYard")
    assert [action["index"] for action in batch["actions"]] == [0, 1]
    assert batch["expected"] == [desk.bench()]
    done = desk.finish(batch, actors=[desk.bench(**RAISED, tags=["Seat"])])
    assert (done["status"], done["differences"]) == ("completed", [])
    assert desk.actor("Bench", "desk")["tags"] == ["Seat"]
    assert desk.resume(session) == done


def test_nothing_that_waits_for_approval_is_handed_out(desk):
    session = desk.ask("delete Bench")
    assert desk.claim() is None
    desk.approve(session)
    assert desk.finish(desk.claim(), removed=[desk.bench()["name"]])["differences"] == []


def test_a_repeated_claim_gets_the_same_batch_and_never_a_second(desk):
    desk.ask(RAISE)
    other = desk.ask("move Table up 5")
    batch = desk.claim("one")
    assert desk.claim("one")["sessionId"] == batch["sessionId"]
    desk.finish(batch)
    assert desk.claim("one") is None
    assert desk.claim()["sessionId"] == other["sessionId"]


def test_a_result_sent_twice_counts_once(desk):
    desk.ask(RAISE)
    batch = desk.claim()
    first = desk.finish(batch, "failed", message="Locked.")
    assert desk.finish(batch, "failed", message="Locked.") == first
    assert first["nextActionAttempts"] == 1


def test_the_engines_reason_reaches_the_user_unchanged(desk):
    desk.ask(RAISE)
    while batch := desk.claim():
        decision = desk.finish(batch, "failed", message="asset not found", failedIndex=0)
    assert decision["message"].endswith("Last error: asset not found")


def test_a_refusal_ends_the_session_with_its_reason(desk):
    desk.ask(RAISE)
    decision = desk.finish(desk.claim(), "refused", message="Play in Editor is on.")
    assert decision["message"] == "Nothing ran. Last error: Play in Editor is on."
    assert desk.claim() is None


@pytest.mark.parametrize(
    ("moved", "names"),
    [
        ({"level": LEVEL_JSON | {"mapName": "L_Other"}}, ("L_HarbourYard", "L_Other")),
        ({"project": "Castle"}, ("Harbour", "Castle")),
    ],
)
def test_work_for_another_map_or_project_is_refused_naming_both(desk, moved, names):
    session = desk.ask(RAISE)
    desk.register(**moved)
    assert desk.claim() is None
    assert "is for {}, but the editor has {} open".format(*names) in desk.resume(session)["message"]


def test_a_result_never_lands_in_a_map_that_was_opened_since(desk):
    desk.ask(RAISE)
    batch = desk.claim()
    desk.register(level={"mapName": "L_Other", "actors": []})
    assert desk.finish(batch, actors=[desk.bench(**RAISED)])["status"] == "completed"
    assert desk.level("desk")["actors"] == []


@pytest.mark.parametrize("height", [7, 0.001])
def test_a_batch_that_the_editor_finds_stale_goes_back_for_approval(desk, height):
    session = desk.ask(RAISE)
    now = desk.bench(location=[500, -400, height])
    decision = desk.finish(desk.claim(), "stale", actors=[now])
    assert (decision["status"], decision["revision"], desk.claim()) == (WAITING, 2, None)
    desk.approve(session, revision=2)
    assert desk.claim()["expected"] == [now]


def test_a_batch_whose_target_is_gone_fails(desk):
    desk.ask(RAISE)
    decision = desk.finish(desk.claim(), "stale", removed=[desk.bench()["name"]])
    assert decision["message"].endswith("Bench is no longer in the level.")


def test_a_late_result_settles_an_expired_claim(desk):
    session = desk.ask(RAISE)
    batch = desk.claim("one")
    later(minutes=3)
    assert (desk.resume(session)["nextActionState"], desk.claim("one")) == ("unknown", None)
    assert desk.finish(batch, actors=[desk.bench(**RAISED)])["status"] == "completed"


@pytest.mark.parametrize("answer", ["ran", "did_not_run", "stop"])
def test_a_late_result_does_not_overrule_a_person(desk, answer):
    session = desk.ask(RAISE)
    batch = desk.claim()
    later(minutes=3)
    desk.settle(session, answer)
    desk.claim()
    assert desk.send(batch).status_code == 409


@pytest.mark.parametrize(
    ("answer", "status", "offered"),
    [("ran", "completed", 0), ("did_not_run", "ready_to_execute", 2), ("stop", "failed", 0)],
)
def test_a_person_has_three_answers_to_an_unknown_outcome(desk, answer, status, offered):
    session = desk.ask("move Bench up 50 and tag it Seat")
    assert desk.finish(desk.claim(), "unknown")["status"] == WAITING
    assert desk.claim() is None
    decision = desk.settle(session, answer)
    assert (decision["status"], desk.settle(session, answer)) == (status, decision)
    assert len((desk.claim() or {"actions": []})["actions"]) == offered


@pytest.mark.parametrize(("height", "flagged"), [(50, False), (0, True)])
def test_saying_that_it_ran_does_not_overwrite_what_the_editor_sees(desk, height, flagged):
    session = desk.ask(RAISE)
    desk.finish(desk.claim(), "unknown", actors=[desk.bench(location=[500, -400, height])])
    assert bool(desk.settle(session, "ran")["differences"]) is flagged
    assert desk.actor("Bench", "desk")["location"][2] == height


def test_an_editor_is_connected_while_it_asks_for_work(desk):
    assert not desk.info()["connected"]
    desk.claim()
    assert desk.info()["connected"]
    desk.ok("/v1/editors/desk/disconnect")
    assert not desk.info()["connected"]
    desk.claim()
    later(minutes=1)
    assert not desk.info()["connected"]


def test_only_its_owner_speaks_for_an_editor(desk):
    Editor.objects.filter(pk="desk").update(owner=User.objects.create(username="other"))
    for editor in ("desk", "sandbox"):
        for route in ("claim", "results", "disconnect"):
            assert desk.post(f"/v1/editors/{editor}/{route}", {}).status_code == 403
    assert desk.change(selection=[]).status_code == 403


@pytest.mark.parametrize(
    ("fault", "status", "named"),
    [
        ({"claimId": "never"}, 404, "no claim never"),
        ({"outcome": "fine"}, 400, "outcome"),
        ({"outcome": "failed", "failedIndex": 4}, 400, "failedIndex"),
        ({"actors": [{"name": "Bench"}]}, 400, "in Bench, class is required"),
        ({"actors": 3}, 400, "must be a list"),
    ],
)
def test_a_faulty_result_is_refused_and_the_claim_stays_open(desk, fault, status, named):
    desk.ask(RAISE)
    batch = desk.claim()
    response = desk.send(batch, **fault)
    assert (response.status_code, named in response.json()["error"]) == (status, True)
    assert desk.finish(batch)["status"] == "completed"
