"""A plan that waits while the level changes does what its words ask of the level as it is then."""

import math

import pytest

from tests.level import LEVEL_JSON, name_of
from tests.sessions_app.gate.engine import Engine
from tests.sessions_app.gate.people import Assistant, Page, action, import_level


def previewed(session, field):
    (change,) = Assistant().report(session)["preview"]["changes"]
    return next(row["after"] for row in change["values"] if row["field"] == field)


@pytest.mark.parametrize(
    ("prompt", "label", "field", "value"),
    [
        ("set z of Bench to 300", "Bench", "location", [500, -400, 300]),
        ("put Table at 10, 20, 30", "Table", "location", [10, 20, 30]),
        ("set the yaw of Sun to 90", "Sun", "rotation", [-45, 90, 0]),
    ],
)
def test_the_same_absolute_edit_waiting_twice_ends_at_its_value(
    sandbox, prompt, label, field, value
):
    first, second = (sandbox.ask(prompt, mode="chat") for _ in range(2))
    sandbox.finish(first)
    ended = sandbox.finish(second)
    assert (ended["status"], ended["message"]) == ("completed", "Nothing to run.")
    assert sandbox.actor(label)[field] == value


def test_two_proposed_rotations_end_at_the_later_one(sandbox):
    turns = [action("layout.rotateTo", "Sun", pitch=pitch) for pitch in (-10, -20)]
    for session in [Assistant().propose(turn) for turn in turns]:
        sandbox.finish(session)
    assert sandbox.actor("Sun")["rotation"] == [-20, 30, 0]


@pytest.mark.parametrize(
    ("prompt", "meanwhile", "field", "value"),
    [
        ("put Bench 2 m above Table", "put Table at 10, 20, 30", "location", (10, 20, 230)),
        ("put Bench 3 m to the right of Statue", "raise Statue 50", "location", (0, -900, 150)),
        ("move Bench up 50", "move Bench up 7", "location", (500, -400, 57)),
        ("double the size of Bench", "set the scale of Bench to 3", "scale", (6, 6, 6)),
    ],
)
def test_a_change_to_what_a_plan_read_gives_a_fresh_preview(
    sandbox, prompt, meanwhile, field, value
):
    session = sandbox.ask(prompt, mode="chat")
    sandbox.ask(meanwhile)
    before = sandbox.level()
    sandbox.post("/v1/session/approve", sandbox.approval(session, revision=session["revision"]))
    fresh = sandbox.resume(session)
    assert (fresh["status"], sandbox.level()) == ("awaiting_approval", before)
    assert fresh["revision"] > session["revision"]
    assert previewed(session, field) == str(value)
    sandbox.approve(session, revision=fresh["revision"])
    assert sandbox.actor("Bench")[field] == list(value)


def test_an_anchor_that_moves_after_the_approval_sends_the_plan_back(desk):
    engine = Engine(desk)
    session = desk.approve(desk.ask("put Bench 2 m above Table", mode="chat"))
    engine.edit([engine.actors[name_of("Table")] | {"location": [1, 2, 3]}])
    assert desk.claim() is None
    assert previewed(session, "location") == "(1, 2, 203)"


@pytest.mark.parametrize("prompt", ["delete Scratch", "put Bench 2 m above Scratch"])
def test_a_plan_fails_when_its_actor_goes_although_another_is_added(sandbox, prompt):
    sandbox.ask("add a cube named Scratch")
    name, session = sandbox.actor("Scratch")["name"], sandbox.ask(prompt, mode="chat")
    sandbox.finish(sandbox.ask("delete Scratch"))
    sandbox.ask("add a cube named Keeper")
    before = sandbox.level()
    assert sandbox.actor("Keeper")["name"] != name
    ended = sandbox.finish(session)
    assert (ended["status"], sandbox.level()) == ("failed", before)
    assert "Scratch" in ended["message"]


@pytest.mark.parametrize("how", ["reset", "import"])
def test_the_sandbox_reuses_no_name_after_its_level_is_replaced(api, sandbox, how):
    sandbox.ask("add a cube named Scratch")
    name = sandbox.actor("Scratch")["name"]
    if how == "reset":
        sandbox.ok("/v1/editors/sandbox/reset")
    else:
        import_level(api, LEVEL_JSON["actors"])
    sandbox.ask("add a cube named Keeper")
    assert sandbox.actor("Keeper")["name"] != name


@pytest.mark.parametrize("prompt", ["delete Bench", "tag Bench Seat"])
def test_an_editors_new_actor_with_a_freed_name_is_told_apart_by_its_guid(desk, prompt):
    engine = Engine(desk)
    session = desk.ask(prompt, mode="chat")
    engine.edit([engine.actors[name_of("Bench")] | {"guid": engine.guid()}])
    desk.approve(session)
    assert desk.claim() is None
    assert desk.resume(session)["status"] == "failed"


@pytest.mark.parametrize("prompt", ["move Bench up 50", "put Table 2 m above Bench"])
def test_a_repeated_approval_with_no_revision_does_not_approve_an_unread_preview(sandbox, prompt):
    session = sandbox.ask(prompt, mode="chat")
    sandbox.ask("move Bench up 7")
    before = sandbox.level()
    replies = [sandbox.approve(session) for _ in range(3)]
    assert {reply["status"] for reply in replies} == {"awaiting_approval"}
    assert sandbox.level() == before
    sandbox.resume(session)
    sandbox.approve(session)
    assert sandbox.resume(session)["status"] == "completed"


@pytest.mark.parametrize("prompt", ["add a point light", "duplicate Bench with offset x=200"])
def test_a_repeated_approval_does_not_run_an_action_of_unknown_outcome_again(desk, prompt):
    desk.register(commands=["scene.createActor", "scene.duplicateActors"])
    session = desk.ask(prompt, mode="chat")
    desk.approve(session)
    desk.finish(desk.claim(), "unknown")
    for revision in ({}, {"revision": desk.resume(session)["revision"]}):
        assert desk.approve(session, **revision)["nextActionState"] == "unknown"
        assert desk.claim() is None
    desk.settle(session, "did_not_run")
    assert desk.claim()["sessionId"] == session["sessionId"]


def test_the_run_again_button_answers_an_unknown_outcome(desk):
    session = desk.ask("move Bench up 50")
    desk.finish(desk.claim(), "unknown")
    Page().press("again", session)
    assert desk.claim()["sessionId"] == session["sessionId"]


def half_made_ring(desk, engine):
    session = desk.ask("put the crates in a circle of radius 3 m", mode="chat")
    desk.approve(session)
    engine.work()
    return session


def test_an_older_editor_finishes_a_half_made_ring_when_something_else_moves(desk):
    engine = Engine(desk)
    session = half_made_ring(desk, engine)
    engine.edit([engine.actors[name_of("Bench")] | {"location": [0, 0, 80]}])
    for index in (1, 2, 3):
        desk.approve(session, index)
        engine.work()
    places = [engine.actors[name_of(f"Crate_0{number}")]["location"] for number in range(1, 5)]
    assert [math.dist(place, (567.5, 120, 0)) for place in places] == pytest.approx([300] * 4)


def test_a_half_made_ring_stops_and_says_why_when_one_of_the_rest_moves(desk):
    engine = Engine(desk)
    session = half_made_ring(desk, engine)
    engine.edit([engine.actors[name_of("Crate_03")] | {"location": [620, 60, 80]}])
    desk.approve(session, 1)
    assert desk.claim() is None
    ended = desk.resume(session)
    assert (ended["status"], "Crate_03 changed" in ended["message"]) == ("failed", True)


@pytest.mark.parametrize("change", [{"label": "Spare"}, {"tags": ["Wet"]}])
def test_no_part_of_a_stale_ring_runs_before_it_is_approved_again(desk, change):
    engine = Engine(desk)
    session = desk.ask("put the crates in a circle of radius 3 m")
    engine.edit([engine.actors[name_of("Crate_03")] | change])
    assert desk.claim() is None
    Page().press("approve-all", session)
    assert len(desk.claim()["actions"]) == 4
