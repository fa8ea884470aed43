import pytest

from tests.level import WITH_LIGHTING, plugin_context
from tests.plugin import rocks

OVER_A_LIMIT = [
    ("create 51 cubes", 0, "AGENT_POLICY_MAX_CREATE_COUNT"),
    ("duplicate 11 times", 1, "AGENT_POLICY_MAX_DUPLICATE_COUNT"),
    ("move up 50", 51, "AGENT_POLICY_MAX_TARGET_NAMES"),
    ("delete them", 21, "AGENT_POLICY_MAX_DELETE_BY_NAME_COUNT"),
    ("duplicate 10 times", 13, "AGENT_POLICY_MAX_SESSION_CHANGE_UNITS"),
]


@pytest.mark.parametrize(("prompt", "selected", "setting"), OVER_A_LIMIT)
def test_over_a_limit_there_are_no_actions_until_the_named_setting_lifts_it(
    plugin, settings, prompt, selected, setting
):
    answer = plugin.ok("/v1/task/plan", plugin.task(prompt, rocks(selected)))
    assert answer["plan"]["actions"] == []
    assert setting in answer["plan"]["summary"]
    assert setting in answer["assistantText"]
    setattr(settings, setting, 200)
    assert plugin.plan(prompt, rocks(selected))["actions"]


@pytest.mark.parametrize(("prompt", "selected", "setting"), OVER_A_LIMIT)
def test_a_session_over_a_limit_never_runs_unasked(plugin, prompt, selected, setting):
    session = plugin.start(prompt, rocks(selected))
    assert session["status"] in ("awaiting_approval", "failed")
    assert setting in session["message"]
    assert setting in session["summary"]


def test_a_summary_describes_the_plan_as_it_was_cut(plugin):
    assert plugin.start("move up 50", rocks(60))["summary"].startswith("Move 50 actors 50 cm up")


def test_a_move_by_an_unchecked_name_waits_only_if_something_else_is_selected(plugin):
    assert plugin.start("move Barrel_02 up 100", ())["status"] == "ready_to_execute"
    held = plugin.start("move Barrel_02 up 100")
    assert (held["status"], held["nextAction"]["risk"]) == ("awaiting_approval", "medium")
    assert any("cannot check Barrel_02" in step for step in held["steps"])


def test_an_editor_gets_a_lighting_command_only_if_it_can_run_it(plugin, settings):
    prompt, context = "set fog density to 0.05", plugin_context("HeightFog")
    assert plugin.plan(prompt, context=context)["actions"] == []
    assert plugin.plan(prompt, context=context, commands=list(WITH_LIGHTING))["actions"]
    settings.AGENT_EXTRA_COMMANDS = ("scene.setFogDensity",)
    assert plugin.plan(prompt, context=context)["actions"]


def test_an_unknown_context_key_is_named_with_the_nearest_allowed_one(plugin):
    error = plugin.post("/v1/task/plan", {"prompt": "up 5", "context": {"biome": "x"}}).json()
    assert error["error"] == "context.biome is not allowed; did you mean environment.gameStyle?"


def test_a_prompt_over_the_limit_is_refused(plugin):
    assert plugin.post("/v1/task/plan", {"prompt": "a" * 16_000}).status_code == 200
    response = plugin.post("/v1/task/plan", {"prompt": "a" * 16_001})
    assert response.status_code == 400
    assert "AGENT_MAX_PROMPT_LENGTH" in response.json()["error"]


def test_a_key_in_a_prompt_goes_no_further(plugin, settings):
    settings.OPENAI_API_KEY = key = "sk-0123456789abcdefghij"
    assert key not in plugin.post("/v1/task/plan", plugin.task(f'add tag "{key}"')).text


def test_a_whole_number_may_be_written_as_a_float(plugin):
    assert plugin.start("up 50", maxRetries=2.0)["status"] == "ready_to_execute"
