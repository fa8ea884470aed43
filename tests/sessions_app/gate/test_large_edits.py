"""Edits past a limit that are kept whole, and plans that edit the actors they create."""

import math

import pytest

from tests.level import LEVEL_JSON
from tests.sessions_app.gate.engine import COMMANDS
from tests.sessions_app.gate.people import Assistant, Page, action, import_level, props, vec

PAST_A_LIMIT = [
    ("tag all the barrels Boom", "MAX_TARGET_NAMES", 130),
    ("create 60 point lights", "MAX_CREATE_COUNT", 60),
    ("duplicate Barrel_001 15 times with offset y=100", "MAX_DUPLICATE_COUNT", 15),
    ("delete all the barrels", "MAX_DELETE_BY_NAME_COUNT", 130),
]
BOX = action("scene.spawnActor", actorClass="StaticMeshActor", label="Box", location=vec(1, 2, 3))
LAMP = action("scene.createActor", actorClass="PointLight")


@pytest.fixture
def barrels(api, sandbox):
    import_level(api, props("Barrel", 130))
    return sandbox.level()


def actors_changed(session):
    return Assistant().report(session)["preview"]["actorsChanged"]


def by_name(level):
    return {actor["name"]: actor for actor in level["actors"]}


def count_changed(before, after):
    old, new = by_name(before), by_name(after)
    return sum(old.get(name) != new.get(name) for name in old | new)


@pytest.mark.parametrize(("prompt", "limit", "count"), PAST_A_LIMIT)
def test_asking_keeps_an_edit_whole_and_it_waits_as_high_risk(
    sandbox, barrels, prompt, limit, count
):
    session = sandbox.ask(prompt, overLimit="ask")
    assert (session["status"], session["nextAction"]["risk"]) == ("awaiting_approval", "high")
    assert f"AGENT_POLICY_{limit}" in Page().text
    sandbox.approve(session)
    assert sandbox.resume(session)["status"] == "completed"
    assert count_changed(barrels, sandbox.level()) == count
    sandbox.finish(sandbox.undo(session).json()["decision"])
    assert by_name(sandbox.level()) == by_name(barrels)


def test_the_route_cuts_by_default_and_the_dashboard_and_mcp_ask(sandbox, barrels):
    prompt = "tag all the barrels Boom"
    typed = Page().client.post("/workspace/send", {"prompt": prompt}).context["shown"].session
    sessions = [
        sandbox.ask(prompt),
        sandbox.ask(prompt, overLimit="cut"),
        {"sessionId": str(typed.pk)},
        Assistant().ok("plan_request", prompt=prompt)["decision"],
    ]
    assert list(map(actors_changed, sessions)) == [50, 50, 130, 130]


def test_asking_changes_nothing_for_an_edit_within_the_limits(sandbox):
    assert sandbox.ask("tag all the barrels Boom", overLimit="ask")["status"] == "completed"


@pytest.mark.parametrize(("prompt", "limit", "count"), PAST_A_LIMIT)
def test_a_limit_that_an_admin_has_set_stays_hard(sandbox, barrels, settings, prompt, limit, count):
    setattr(settings, f"AGENT_POLICY_{limit}", 7)
    settings.EXPLICIT_SETTINGS = frozenset({f"AGENT_POLICY_{limit}"})
    sandbox.finish(sandbox.ask(prompt, overLimit="ask"))
    assert count_changed(barrels, sandbox.level()) == (0 if "DELETE" in limit else 7)


@pytest.mark.parametrize(("most", "whole"), [(130, True), (129, False), (0, False)])
def test_a_setting_bounds_what_a_person_can_approve(sandbox, barrels, settings, most, whole):
    settings.AGENT_POLICY_MAX_APPROVED_ACTORS = most
    sandbox.finish(sandbox.ask("tag all the barrels Boom", overLimit="ask"))
    changed = count_changed(barrels, sandbox.level())
    assert changed == 130 if whole else changed in (0, 50)


def test_an_unknown_way_with_limits_is_refused(sandbox):
    reply = sandbox.post("/v1/session/start", sandbox.task("move up 5", overLimit="ignore"))
    assert (reply.status_code, "overLimit" in reply.json()["error"]) == (400, True)


def test_a_large_ring_is_one_step_and_one_approval(sandbox, barrels):
    session = sandbox.ask("put all the barrels in a circle of radius 40 m", overLimit="ask")
    assert len(session["nextAction"]["params"]["actors"]) == 130
    sandbox.approve(session)
    assert sandbox.resume(session)["message"] == "Done: 1 action ran."
    places = [actor["location"] for actor in sandbox.level()["actors"]]
    assert [math.dist(place, (6450, 0, 0)) for place in places] == pytest.approx([4000] * 130)
    assert len(set(map(tuple, places))) == 130


@pytest.mark.parametrize(
    ("extra", "sent"), [([], ["scene.modifyActor"] * 4), (["scene.setActors"], ["scene.setActors"])]
)
def test_an_editor_gets_a_ring_in_the_commands_that_it_knows(desk, extra, sent):
    desk.register(commands=COMMANDS + extra)
    desk.ask("put the crates in a circle of radius 3 m")
    assert [each["command"] for each in desk.claim()["actions"]] == sent


@pytest.mark.parametrize("name", ["Box", "new:2"])
def test_a_plan_edits_an_actor_that_it_creates(sandbox, name):
    session = Assistant().propose(
        LAMP,
        BOX,
        action("scene.modifyActor", name, deltaLocation=vec(z=50)),
        action("scene.addActorTag", name, "Bench", tag="Mine"),
    )
    assert sandbox.finish(session)["status"] == "completed"
    assert sandbox.actor("Box")["location"] == [1, 2, 53]
    tagged = {actor["label"] for actor in sandbox.level()["actors"] if "Mine" in actor["tags"]}
    assert tagged == {"Box", "Bench"}
    sandbox.finish(sandbox.undo(session).json()["decision"])
    assert sandbox.level() == LEVEL_JSON


def test_a_plan_edits_its_own_new_actor_when_another_was_added_meanwhile(sandbox):
    session = Assistant().propose(BOX, action("scene.addActorTag", "new:1", tag="Mine"))
    sandbox.ask("add a cube named Early")
    sandbox.approve(session)
    sandbox.ask("add a cube named Late")
    assert sandbox.finish(session)["status"] == "completed"
    tags = [sandbox.actor(label)["tags"] for label in ("Box", "Early", "Late")]
    assert tags == [["Mine"], [], []]


@pytest.mark.parametrize("name", ["new:0", "new:2"])
def test_a_new_actor_that_the_plan_does_not_create_is_refused(sandbox, name):
    actions = [BOX, action("scene.addActorTag", name, tag="Mine")]
    status, reply = Assistant().call("propose_actions", actions=actions)
    assert (status, name in reply["error"]) == (400, True)


@pytest.mark.parametrize("name", ["Box", "new:1"])
@pytest.mark.parametrize(("extra", "status"), [([], 400), (["scene.spawnActors"], 200)])
def test_only_an_editor_that_declares_it_edits_a_plans_new_actors(desk, name, extra, status):
    desk.register(commands=COMMANDS + extra)
    actions = [BOX, action("scene.addActorTag", name, tag="Mine")]
    assert Assistant().call("propose_actions", actions=actions, editorId="desk")[0] == status
