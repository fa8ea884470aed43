"""A scripted model in the loop, behaving well and badly."""

import json
from dataclasses import replace

import pytest

from planner.drafting import toolbox
from planner.drafting.budget import tokens
from planner.planning import make_plan
from planner.providers import Choice, ProviderName
from planner.scene.commands import Risk
from sessions_app.levels import questions
from tests.level import LEVEL_JSON, name_of, plugin_scene, whole_scene
from tests.planner.asking import intent, lift, raw
from tests.provider_stub import ProviderStub, completion

SCENE = whole_scene()
TAG = {"actions": [raw("addActorTag", "Bench", tag="Old")]}
FLOAT = lift("Bench")
SLIDE = lift("Bench", by={"x": 10, "y": 0, "z": 0})


@pytest.fixture(autouse=True)
def stub(settings):
    with ProviderStub() as server:
        for name in ProviderName:
            setattr(settings, f"{name.upper()}_BASE_URL", server.url)
            setattr(settings, f"{name.upper()}_API_KEY", "sk-made-up-for-a-test")
        yield server


@pytest.fixture
def steps():
    return []


@pytest.fixture
def plan(steps):
    def plan(provider="local", scene=SCENE, cancelled=None):
        choice = Choice(ProviderName(provider), "m", configured=True)
        return make_plan(intent("see to the seat", scene), choice, cancelled, steps.append)

    return plan


def results(stub, request=-1):
    messages = stub.requests[request].body["messages"]
    return [turn["content"] for turn in messages if turn["role"] == "tool"]


def had_tools(stub):
    return ["tools" in sent.body for sent in stub.requests]


@pytest.mark.parametrize("provider", ["llamacpp", "openai", "anthropic", "gemini"])
def test_a_model_looks_previews_and_submits(stub, plan, steps, provider):
    stub.call(find_actors={"query": "bench"}, measure={"actors": ["Bench"]})
    stub.call(preview_plan=SLIDE)
    stub.call(submit_plan=SLIDE)
    made = plan(provider).plan
    assert (made.planned_by, made.tokens.rounds, made.notes) == (f"{provider}/m", 3, ())
    assert made.actions[0].params.actor_names == (name_of("Bench"),)
    assert "actorsChanged" in json.dumps(stub.requests[2].body)
    assert steps == [
        "Looked for actors (query bench): 1 found.",
        "Measured (actors Bench).",
        f"Previewed a plan: {made.summary}",
    ]
    assert whole_scene().level == SCENE.level


def test_a_command_that_the_prompt_lacks_is_described_and_used(stub, plan):
    stub.call(describe_commands={"names": "layout.platform"})
    box = {"center": {"x": -1500, "y": -1500}, "sizeX": 100, "sizeY": 100, "height": 50}
    stub.call(submit_plan={"actions": json.dumps([{"command": "layout.platform", "params": box}])})
    assert plan().plan.actions
    first = stub.requests[0].body
    assert "layout.platform" not in json.dumps(first["messages"])
    assert "layout.platform" in json.dumps(first["tools"])
    assert "sizeX" in results(stub)[0]


@pytest.mark.parametrize("second", [SLIDE, FLOAT], ids=["mends", "insists"])
def test_a_model_sees_the_problems_that_its_plan_would_add(stub, plan, second):
    stub.call(submit_plan=FLOAT)
    stub.call(submit_plan=second)
    [action] = plan().plan.actions
    assert "Bench floats 50 cm" in results(stub)[0]
    assert action.params.dump()["deltaLocation"] == second["actions"][0]["params"]["deltaLocation"]


def test_problems_that_it_has_previewed_are_not_sent_back(stub, plan):
    stub.call(preview_plan=FLOAT)
    stub.call(submit_plan=FLOAT)
    assert (len(plan().plan.actions), len(stub.requests)) == (1, 2)


def test_a_plan_that_it_never_got_to_mend_waits_for_a_person(stub, plan):
    stub.call(submit_plan=FLOAT)
    stub.fail(401)
    made = plan().plan
    assert made.actions[0].risk is Risk.MEDIUM
    assert "did not get to mend" in made.notes[-1]


def test_a_plan_that_was_only_previewed_is_never_used(stub, plan):
    stub.call(preview_plan=SLIDE)
    stub.fail(401)
    assert plan().plan.actions == ()


def test_a_model_that_never_stops_is_warned_and_stopped(stub, plan, settings):
    settings.AGENT_LOOP_ROUNDS = 4
    for number in range(10):
        stub.call(find_actors={"query": f"Crate_0{number}"})
    made = plan().plan
    assert (made.planned_by, made.actions) == ("rules", ())
    assert "no valid plan in 4 rounds" in made.notes[0]
    assert had_tools(stub) == [True] * 4 + [False] * 2
    assert ["last look" in "".join(results(stub, n)) for n in (2, 3)] == [False, True]


@pytest.mark.parametrize(
    ("call", "told", "rounds"),
    [({"find_actors": {}}, "made this call before", 4), ({"run_python": {}}, "no such tool", 3)],
)
def test_a_model_that_goes_in_circles_is_asked_without_tools(stub, plan, call, told, rounds):
    for _ in range(rounds):
        stub.call(**call)
    stub.say(TAG)
    made = plan().plan
    assert told in results(stub, -2)[-1]
    assert had_tools(stub) == [True] * rounds + [False]
    assert (len(made.actions), "without its tools" in made.notes[-1]) == (1, True)


@pytest.mark.parametrize(
    ("call", "told"),
    [
        ({"find_actors": '{"query": '}, "arguments"),
        ({"find_actors": "[1]"}, "error"),
        ({"find_actors": '{"query": "\\ud800"}'}, "error"),
        ({"find_actors": {"limit": -1}}, "limit"),
        ({"measure": {"actors": ["Bensh"]}}, "Nearest: Bench"),
        ({"preview_plan": {"actions": [raw("deleteActor", "Bench")]}}, "did not ask"),
        ({"submit_plan": lift("Nobody")}, "no actor called Nobody"),
        ({"submit_plan": "{"}, "no complete JSON"),
    ],
)
def test_a_bad_call_is_explained_and_the_loop_goes_on(stub, plan, call, told):
    stub.call(**call)
    stub.call(submit_plan=TAG)
    assert plan().plan.actions
    assert told in results(stub)[0]


def test_a_deletion_that_nobody_asked_for_ends_the_loop(stub, plan):
    stub.call(submit_plan={"actions": [raw("deleteActor", "Bench")]})
    assert (bool(plan().denial), len(stub.requests)) == (True, 1)


def calls(*pairs, finish_reason="tool_calls"):
    made = [{"function": {"name": name, "arguments": json.dumps(given)}} for name, given in pairs]
    return completion(None, finish_reason, tool_calls=made)


def test_a_plan_in_two_halves_is_not_half_done(stub, plan):
    stub.reply(calls(("submit_plan", TAG), ("submit_plan", SLIDE)))
    stub.call(submit_plan={"actions": TAG["actions"] + SLIDE["actions"]})
    assert len(plan().plan.actions) == 2


def test_a_flood_of_calls_is_not_run(stub, plan, steps):
    stub.reply(calls(*(("find_actors", {"query": f"x{n}"}) for n in range(20))))
    stub.call(submit_plan=TAG)
    assert plan().plan.actions
    assert (len(steps), len(results(stub))) == (6, 20)


def test_a_plan_that_is_cut_off_is_never_used(stub, plan):
    stub.call(check_level={})
    stub.reply(calls(("submit_plan", TAG), finish_reason="length"))
    made = plan().plan
    assert (made.actions, "LOCAL_MAX_TOKENS" in made.notes[0]) == ((), True)


@pytest.mark.proof
def test_the_conversation_stays_within_its_budget_in_a_large_level(stub, plan):
    scene = whole_scene()
    [crate] = scene.level.find("Crate_01")
    for n in range(300):
        scene.level.put(replace(crate, name=f"Crate_UAID_F4A475FF15A3736A02_{n}", label=f"Box_{n}"))
    for n in range(10):
        stub.call(find_actors={"query": "Box", "limit": 200, "offset": n})
    plan(scene=scene)
    sent = [request.body for request in stub.requests]
    assert "nextOffset" in results(stub, 1)[0]
    assert "UAID" not in json.dumps(sent)
    for body in sent:
        texts = [json.dumps(body.get("tools", ""), separators=(",", ":"))]
        assert sum(map(tokens, texts + [turn["content"] for turn in body["messages"]])) <= 10_000


def test_cancelling_ends_the_loop_between_its_calls(stub, plan, steps):
    stub.call(check_level={}, measure={})
    made = plan(cancelled=lambda: bool(steps)).plan
    assert (len(steps), len(stub.requests), "cancelled" in made.notes[0]) == (1, 1, True)


def test_a_model_that_answers_at_once_is_read_and_repaired_as_without_tools(stub, plan):
    stub.say(FLOAT, "prose", FLOAT)
    assert plan().plan.actions == plan().plan.actions != ()
    assert had_tools(stub) == [True, True, False]
    assert "submit_plan" not in json.dumps(stub.requests[2].body)
    assert "response_format" in stub.requests[2].body


def test_a_model_without_tools_is_offered_them_once(stub, plan):
    stub.fail(400, "m does not support tools")
    stub.say(TAG)
    assert plan().plan.actions == plan().plan.actions != ()
    assert had_tools(stub) == [True, False, False]


@pytest.mark.parametrize(
    ("provider", "scene", "setting", "offered"),
    [
        ("local", plugin_scene("Bench"), {}, False),
        ("local", SCENE, {"AGENT_LOOP_ROUNDS": 0}, False),
        ("local", SCENE, {"AGENT_LOOP_TOKEN_BUDGET": 3000}, False),
        ("ollama", SCENE, {}, False),
        ("ollama", SCENE, {"AGENT_LOOP_TOKEN_BUDGET": 10_000}, True),
    ],
)
def test_tools_need_a_level_and_room(stub, plan, settings, provider, scene, setting, offered):
    for name, value in setting.items():
        setattr(settings, name, value)
    stub.say(TAG)
    assert plan(provider, scene).plan.actions
    assert had_tools(stub) == [offered]


def test_the_tools_schemas_are_small_flat_and_unbounded():
    for tool in toolbox.tools(SCENE):
        text = json.dumps(tool.parameters)
        assert len(text) < 5000
        assert not any(keyword in text for keyword in ("$ref", "maxLength", "maxItems"))


@pytest.mark.parametrize("measures", [True, False])
def test_ground_is_measured_without_starting_the_conversation_again(
    stub, api, monkeypatch, measures
):
    level, hill = "/v1/editors/sandbox/level", {"min": [2000, -2000], "max": [60_000, 60_000]}
    api.put(level, LEVEL_JSON | {"ground": [hill]})
    if measures:
        known = LEVEL_JSON | {"ground": [hill | {"heights": [[70, 70], [70, 70]]}]}
        monkeypatch.setattr(questions, "ask", lambda *_, **__: api.put(level, known))
    add = {"command": "layout.add", "params": {"meshPath": "SM_Crate", "at": [3000, 0]}}
    stub.call(check_level={})
    stub.call(preview_plan={"actions": [add]})
    stub.call(submit_plan={"actions": [add] if measures else [], "reply": "I cannot."})
    task = {"prompt": "conjure some ambience", "editorId": "sandbox", "model": "m"}
    decision = api.post("/v1/session/start", task).json()["decision"]
    assert (decision["plannedBy"], decision["tokens"]["rounds"]) == ("local/m", 3)
    assert ("3000, 0, 70" if measures else "not measured") in results(stub)[1]
    if measures:
        approval = {"sessionId": decision["sessionId"], "actionIndex": 0, "approved": True}
        assert api.post("/v1/session/approve", approval).json()["decision"]["revision"] == 1
