import json
from dataclasses import replace

import pytest

from planner.drafting.budget import tokens
from planner.grammar import Edit, NoEdit, Question, understand
from planner.planning import make_plan
from planner.providers import Choice, ProviderName
from planner.scene import wording
from planner.scene.commands import Risk
from planner.scene.context import Context
from planner.scene.rehearsal import rehearse
from planner.scene.scene import Scene
from tests.level import plugin_scene, whole_scene
from tests.planner.asking import LOCAL, UNREAD, UP, action, intent, lift, raw
from tests.provider_stub import ProviderStub, completion


def understood():
    move = action("modifyActor", deltaLocation={"x": 7, "y": 0, "z": 0})
    return Edit(rehearse([move], plugin_scene("Crate_01")))


@pytest.fixture(autouse=True)
def stub(settings):
    with ProviderStub() as server:
        settings.LOCAL_BASE_URL = settings.OPENAI_BASE_URL = server.url
        yield server


def plan(*args, **kwargs):
    return make_plan(intent(*args, **kwargs), LOCAL).plan


def shift(plan):
    [move] = plan.actions
    return tuple(move.params.delta_location)


def crowd(count):
    return Scene.of(Context(selection_names=tuple(f"Crate_{n}" for n in range(count))))


@pytest.mark.parametrize("reading", [understood(), NoEdit("On the floor.", sure=True)])
def test_what_the_rules_understand_never_reaches_a_model(stub, reading):
    assert plan(reading=reading).planned_by == "rules"
    assert not stub.requests


def test_the_rest_goes_to_a_model_and_is_worded_by_us(stub):
    stub.say(lift() | {"summary": "Nothing much.", "notes": ["Trust me."], "plannedBy": "rules"})
    made = plan()
    assert (made.planned_by, made.notes) == ("local/m", ())
    assert made.summary == "Move Crate_01 50 cm up (world +Z)."


def test_model_first_asks_the_model_and_falls_back_to_the_rules(stub, settings):
    settings.AGENT_PLANNING_ORDER = "model-first"
    stub.say(lift())
    stub.fail(400, "model not loaded")
    assert shift(plan(reading=understood())) == (0, 0, 50)
    fallback = plan(reading=understood())
    assert (shift(fallback), fallback.planned_by) == ((7, 0, 0), "rules")
    assert "model not loaded" in fallback.notes[0]


def test_a_provider_without_a_key_is_named_as_the_cause():
    planned = make_plan(intent(), Choice(ProviderName("openai"), "m", configured=False))
    assert planned.reply == UNREAD.reply
    assert "OPENAI_API_KEY" in planned.plan.notes[0]


def test_the_repair_round_shares_the_deadline(stub, settings):
    settings.AGENT_PROVIDER_TIMEOUT = 1
    stub.say("no plan here")
    stub.hang()
    [note] = plan().notes
    assert "no complete JSON" in note
    assert "second try" in note


def test_a_models_goal_checks_and_stop_conditions_are_kept(stub):
    extras = {
        "goal": {"id": "g", "description": "Lift.", "priority": "high"},
        "subgoals": [{"id": "s", "description": "Up.", "dependsOn": []}],
        "stopConditions": [{"type": "max_iterations", "value": 3}],
    }
    check = {"id": "c", "description": "Is up.", "type": "success"}
    stub.say({"summary": "S.", "steps": ["S."], **lift(), **extras, "checks": [check]})
    made = plan().dump()
    assert {key: made[key] for key in extras} == extras
    assert made["checks"][0].items() >= check.items()


def test_a_misspelt_class_is_repaired(stub):
    classes = "PointLigth", "PointLight"
    stub.say(*({"actions": [raw("createActor", actorClass=name)]} for name in classes))
    assert plan("conjure a lamp").actions[0].params.actor_class == "PointLight"
    assert "did you mean PointLight?" in stub.requests[1].body["messages"][-1]["content"]


def test_a_cube_that_would_be_empty_is_warned_about(stub):
    stub.say({"actions": [raw("createActor", actorClass="StaticMeshActor")]})
    request = intent("spawn a cube at x=0 y=0 z=100")
    made = make_plan(request, LOCAL).plan
    assert "is empty" in wording.warnings(made.actions, request.scene.level)[0]


def test_a_plan_in_the_reasoning_field_is_used(stub):
    stub.reply(completion("", reasoning_content=json.dumps(lift())))
    assert shift(plan()) == (0, 0, 50)


def test_a_draft_inside_the_thinking_is_not_the_answer(stub):
    sketch = json.dumps(lift(by=UP | {"z": 500}))
    stub.say(f"<think>```json\n{sketch}\n```</think>{json.dumps(lift())}")
    assert shift(plan()) == (0, 0, 50)


def test_a_vector_may_be_text_but_not_too_short(stub):
    stub.say(lift(by="[0, 0, 50]"), lift(by="[0, 50]"))
    assert shift(plan()) == (0, 0, 50)
    refused = plan()
    assert (refused.actions, len(stub.requests)) == ((), 3)
    assert "deltaLocation must be three numbers" in refused.notes[0]


def test_300_selected_actors_are_all_edited_within_the_budget(stub):
    stub.say("prose " * 5000, lift())
    made = plan("lift these by fifty", crowd(300))
    assert (len(made.actions[0].params.actor_names), made.notes) == (300, ())
    assert sum(tokens(turn["content"]) for turn in stub.requests[1].body["messages"]) <= 3000


def test_names_picked_from_a_shortened_list_come_with_a_note(stub):
    stub.say(lift("Crate_0", "Crate_1"))
    assert "of the 300 selected actors and picked 2" in plan("lift these", crowd(300)).notes[0]


def test_a_request_too_long_for_the_budget_is_not_cut(stub):
    assert "AGENT_PROMPT_TOKEN_BUDGET" in plan("lift it " * 1900).notes[0]
    assert not stub.requests


@pytest.mark.parametrize("prompt", ["tidy up", "don't delete it, sink it", "remove the tag"])
def test_a_deletion_that_nobody_asked_for_is_refused_with_no_second_try(stub, prompt):
    stub.say({"actions": [raw("deleteActor")]})
    planned = make_plan(intent(prompt), LOCAL)
    assert (bool(planned.denial), planned.plan.actions, len(stub.requests)) == (True, (), 1)


def test_a_requested_deletion_is_high_risk_and_asked_about_first(stub):
    stub.say({"actions": [raw("deleteActor")]})
    made = plan("get rid of that eyesore")
    assert made.actions[0].risk is Risk.HIGH
    assert made.stop_conditions[-1].type == "risk_threshold"


def test_the_selection_with_other_names_beside_it_is_ambiguous(stub):
    stub.say({"actions": [raw("addActorTag", tag="A", actorNames=["Bench"])]})
    assert "lists other actors" in plan().notes[0]


@pytest.mark.parametrize("reading", [Question("How far?"), NoEdit("No such asset.")])
def test_the_grammars_doubts_do_not_overrule_a_model(stub, reading):
    stub.say(lift())
    [action] = plan("raise it a touch, you pick the amount", reading=reading).actions
    assert action.risk == "low"


@pytest.mark.parametrize(
    ("prompt", "held_as"),
    [
        ("is it too low?", "a question"),
        ("if it clips, raise it 20", "a condition"),
        ("raise it 20, no, never mind", "a retraction"),
    ],
)
def test_a_models_plan_for_what_is_no_order_waits_and_says_why(stub, prompt, held_as):
    stub.say(lift())
    scene = plugin_scene("Bench")
    made = plan(prompt, scene=scene, reading=understand(prompt, scene))
    assert [action.risk for action in made.actions] == ["medium"]
    assert f"The rules read the message as {held_as}" in made.notes[-1]


def test_a_layout_that_changes_nothing_says_so(stub):
    stub.say({"actions": [raw("layout.placeAt", z=0)], "reply": "Moved it!"})
    assert make_plan(intent(), LOCAL).reply == "Everything is already as you ask."


def test_a_suggestion_is_medium_risk_and_says_so():
    made = plan(reading=replace(understood(), suggestion=True))
    assert made.actions[0].risk is Risk.MEDIUM
    assert "suggestion" in made.notes[0]


def test_a_rule_plan_that_the_editor_cannot_run_changes_nothing():
    scene = plugin_scene("Bench", commands=())
    made = plan(scene=scene, reading=understand("move it up 50", scene))
    assert made.actions == ()
    assert "does not run scene.modifyActor" in made.summary


def test_a_plan_records_the_tokens_of_every_round_even_if_the_model_fails(stub):
    stub.reply(completion("no plan") | {"usage": {"prompt_tokens": 900, "completion_tokens": 3}})
    made = plan().dump()
    assert made["plannedBy"] == "rules"
    assert made["tokens"] == {"input": 1800, "output": 6, "rounds": 2, "estimated": False}
    assert "tokens" not in plan(reading=understood()).dump()


def test_tokens_that_a_server_does_not_count_are_estimated(stub):
    stub.say(lift())
    used = plan().tokens
    sent = sum(tokens(turn["content"]) for turn in stub.requests[0].body["messages"])
    assert (used.input, used.estimated, str(used)[:5]) == (sent, True, "about")


@pytest.mark.parametrize(
    ("scene", "explicit", "setting"),
    [
        (plugin_scene("Bench"), (), "AGENT_PROVIDER_TIMEOUT"),
        (whole_scene("Bench"), (), "AGENT_LOOP_TIMEOUT"),
        (whole_scene("Bench"), {"AGENT_PROVIDER_TIMEOUT"}, "AGENT_PROVIDER_TIMEOUT"),
    ],
)
def test_only_the_stock_plugin_has_the_short_timeout(stub, settings, scene, explicit, setting):
    settings.EXPLICIT_SETTINGS = explicit
    setattr(settings, setting, 0.05)
    stub.hang()
    assert f"Raise {setting}" in plan(scene=scene).notes[0]


def test_a_hosted_model_is_shown_more_than_a_local_one(stub, settings):
    settings.OPENAI_API_KEY = "sk-made-up-for-a-test"
    stub.say(lift())
    for provider in ("local", "openai"):
        make_plan(intent(scene=crowd(300)), Choice(ProviderName(provider), "m", configured=True))
    shown = [json.loads(sent.body["messages"][1]["content"])["selection"] for sent in stub.requests]
    assert len(shown[0]) < len(shown[1]) == 300
