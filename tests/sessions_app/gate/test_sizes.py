"""Risk, limits and cost follow the size of what a plan really changes."""

from datetime import timedelta

import pytest
import time_machine
from django.apps import apps
from django.utils import timezone

from sessions_app.gate.models import TrustedClient
from tests.level import LEVEL_JSON
from tests.sessions_app.gate.people import Assistant, action, import_level, props, vec


@pytest.fixture
def trusted(owner):
    def assistant(name="builder"):
        TrustedClient.objects.create(name=name, user=owner)
        return Assistant(name)

    return assistant


def lights(count):
    return action("scene.createActor", actorClass="PointLight", count=count)


def stored_characters():
    tables = apps.get_app_config("sessions_app").get_models()
    return sum(len(str(row)) for table in tables for row in table.objects.values_list())


def assert_usable(api, sandbox):
    level = sandbox.level()
    assert api.put("/v1/editors/sandbox/level", level).status_code == 200
    assert sandbox.finish(sandbox.ask("move Table up 5"))["status"] == "completed"


@pytest.mark.parametrize(
    ("prompt", "field", "value"),
    [
        ("tag all the barrels Boom", "tags", ["Boom"]),
        ("set the scale of all the barrels to 2", "scale", [2, 2, 2]),
    ],
)
def test_actors_that_need_no_change_do_not_count_towards_a_limit(
    api, sandbox, prompt, field, value
):
    import_level(api, props("Barrel", 120))
    counts = []
    for _ in range(3):
        sandbox.finish(sandbox.ask(prompt))
        counts.append(sum(actor[field] == value for actor in sandbox.level()["actors"]))
    assert counts == [50, 100, 120]


@pytest.mark.parametrize(
    ("prompt", "waits"),
    [
        ("move Floor down 100 km", True),
        ("put Bench at 200000, 0, 0", True),
        ("move Floor down 900 m", False),
    ],
)
def test_a_move_of_over_a_kilometre_waits(sandbox, prompt, waits):
    assert sandbox.ask(prompt)["status"] == ("awaiting_approval" if waits else "completed")


@pytest.mark.parametrize(
    "actions",
    [
        [lights(10)] * 5,
        [lights(6), action("scene.duplicateActors", "Bench", count=5)],
        [action("scene.duplicateActors", "Bench", "Table", "Statue", count=4)],
        [action("scene.modifyActor", "Bench", deltaLocation=vec(z=60_000))] * 2,
    ],
    ids=["spawns", "spawns and copies", "copies", "moves"],
)
def test_small_actions_that_add_up_wait_before_any_runs(sandbox, trusted, actions):
    session = sandbox.resume(trusted().propose(*actions))
    assert (session["status"], sandbox.level()) == ("awaiting_approval", LEVEL_JSON)


def test_a_client_adds_only_so_many_actors_unasked_in_an_hour(sandbox, trusted):
    builder = trusted()

    def status(assistant, count):
        return sandbox.resume(assistant.propose(lights(count)))["status"]

    assert [status(builder, 10) for _ in range(10)] == ["completed"] * 10
    assert "AGENT_POLICY_MAX_UNASKED_ACTORS" in builder.propose(lights(1))["message"]
    assert status(builder, 1) == "awaiting_approval"
    assert status(trusted("another"), 10) == "completed"
    with time_machine.travel(timezone.now() + timedelta(minutes=61)):
        assert status(builder, 10) == "completed"


def test_the_running_total_counts_copies_and_not_what_a_person_approved(sandbox, settings):
    settings.AGENT_POLICY_MAX_UNASKED_ACTORS = 8
    sandbox.finish(sandbox.ask("create 9 point lights", mode="chat"))
    statuses = [sandbox.ask("duplicate Bench 4 times")["status"] for _ in range(3)]
    assert statuses == ["completed", "completed", "awaiting_approval"]


@pytest.mark.parametrize(
    "flattening",
    [
        action("scene.modifyActor", "Bench", deltaLocation=vec(z=5), scale=vec()),
        action("scene.modifyActor", "Bench", deltaScale=vec(x=-1)),
        action("scene.modifyComponent", "BP_Door", componentName="Frame", deltaScale=vec(y=-1)),
        action("layout.scaleBy", "Bench", factor=vec(1, 1, 0)),
        action("layout.scaleTo", "Bench", y=0),
        action("scene.spawnActor", actorClass="StaticMeshActor", scale=vec()),
        action("scene.setActors", actors=[{"name": "Bench", "scale": [1, 0, 1]}]),
        action("scene.spawnActors", actors=[{"class": "PointLight", "scale": [0, 0, 0]}]),
    ],
    ids=lambda each: each["command"],
)
def test_a_zero_scale_is_refused_from_every_command(sandbox, trusted, flattening):
    status, reply = trusted().call("propose_actions", actions=[flattening])
    assert (status, sandbox.level()) == (400, LEVEL_JSON)
    assert "scale" in reply["error"].lower()


@pytest.mark.parametrize(
    "actions",
    [
        [action("scene.modifyActor", "Bench", deltaLocation=vec(z=600_000_000_000))] * 2,
        [action("scene.addActorLabelPrefix", "Bench", prefix=letter * 1000) for letter in "AB"],
    ],
    ids=["place", "label"],
)
def test_two_waiting_edits_cannot_add_up_to_a_value_that_no_level_holds(api, sandbox, actions):
    sessions = [Assistant().propose(each) for each in actions]
    assert [sandbox.finish(each)["status"] for each in sessions] == ["completed", "failed"]
    assert_usable(api, sandbox)


@pytest.mark.parametrize("prompt", ["create 2 point lights", "duplicate Bench 2 times"])
def test_a_level_does_not_grow_past_its_limit(api, sandbox, settings, prompt):
    settings.AGENT_MAX_LEVEL_ACTORS = len(LEVEL_JSON["actors"]) + 3
    first, second = (sandbox.ask(prompt, mode="chat") for _ in range(2))
    assert sandbox.finish(first)["status"] == "completed"
    assert "AGENT_MAX_LEVEL_ACTORS" in sandbox.finish(second)["message"]
    later = sandbox.task(prompt, (), mode="agent", editorId="sandbox")
    assert "AGENT_MAX_LEVEL_ACTORS" in sandbox.post("/v1/session/start", later).text
    assert len(sandbox.level()["actors"]) == len(LEVEL_JSON["actors"]) + 2
    assert_usable(api, sandbox)


@pytest.mark.parametrize("selected_by", ["the editor", "the request"])
def test_what_an_edit_stores_does_not_grow_with_the_selection(desk, selected_by):
    actors = props("Rock", 1000)

    def stored_with(names):
        level = {"mapName": "L_Quarry", "actors": actors}
        desk.register(level=level, selection=names if selected_by == "the editor" else [])
        before, sent = stored_characters(), names if selected_by == "the request" else []
        session = desk.ask("move Rock_007 up 50", sent, chatId=desk.new_chat())
        assert session["nextAction"]["params"]["actorNames"] == [actors[7]["name"]]
        return stored_characters() - before

    assert stored_with([actor["name"] for actor in actors]) < 2 * stored_with([])


@pytest.mark.parametrize(
    ("prompts", "added"),
    [
        (["duplicate Crate_01 3 times"], 3),
        (["duplicate Barrel_02"] * 2, 2),
        (["duplicate all the crates"], 4),
    ],
)
def test_copies_get_free_labels(sandbox, prompts, added):
    for prompt in prompts:
        sandbox.ask(prompt)
    labels = [actor["label"] for actor in sandbox.level()["actors"]]
    assert len(set(labels)) == len(labels) == len(LEVEL_JSON["actors"]) + added
