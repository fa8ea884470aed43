import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext

from planner import providers
from social import language
from social.models import Action, Character, Phrase
from tests.plugin import Plugin, rocks

LIMIT = "AGENT_POLICY_MAX_DELETE_BY_NAME_COUNT"
ROUTES = ["/v1/task/plan", "/v1/session/start"]


@pytest.fixture
def plugin(api):
    return Plugin(api.post, api.get)


def levels():
    return [action.level for action in Action.objects.order_by("id")]


@pytest.mark.parametrize("route", ROUTES)
def test_a_repeated_denial_grows_firmer_and_keeps_its_reason(plugin, route):
    prompts = ["delete these", "remove the selected actors", *["delete the selection"] * 3]
    answers = [plugin.ok(route, plugin.task(prompt, rocks(21))) for prompt in prompts]
    first, *later = (answer["assistantText"] for answer in answers)
    assert first == f"I changed nothing. Deleting 21 actors is over the limit of 20 ({LIMIT})."
    added = [text.removeprefix(f"{first} ") for text in later]
    situations = [Phrase.objects.get(character="default", text=text).situation for text in added]
    assert situations == ["decline_2", "decline_3", "decline_3", "decline_3"]
    assert len(set(added)) == 4
    last = answers[-1]
    shown = last["plan"]["summary"] if "plan" in last else last["decision"]["message"]
    assert shown.endswith(f"({LIMIT}). {added[-1]}")


def test_the_parsed_request_is_compared_and_not_its_text(plugin):
    plugin.plan("delete these", rocks(21))
    plugin.plan("delete these", [f"Tree_{number}" for number in range(21)])
    plugin.start("delete these", rocks(21)[::-1])
    for prompt in ("spawn 60 point lights", "spawn 60 spot lights", "spawn 70 point lights"):
        plugin.plan(prompt, ())
    assert levels() == [1, 1, 2, 1, 1, 2]


def test_each_designer_is_counted_apart(api, plugin, settings):
    plugin.plan("delete these", rocks(21))
    settings.CALLER_IS_OWNER = False
    api.client.force_login(User.objects.create_user("ada"))
    api.client.handler.enforce_csrf_checks = False
    plugin.plan("delete these", rocks(21))
    assert levels() == [1, 1]


def test_a_gentle_assistant_with_a_model_neither_falls_silent_nor_calls_it(plugin, monkeypatch):
    Character.objects.update(identity={"power_harmony": -1}, provider="local", model="stub-model")
    monkeypatch.delattr(providers, "complete")
    hostile = language.Reading("", language.Tone.HOSTILE, False, b"")
    monkeypatch.setattr(language, "read", lambda text: hostile)
    assert LIMIT in plugin.plan("delete these", rocks(21))["summary"]
    assert levels() == [3]


@pytest.mark.parametrize("route", ROUTES)
def test_ordinary_work_meets_neither_tone_analysis_nor_a_social_query(plugin, route, monkeypatch):
    for _ in range(3):
        plugin.plan("delete these", rocks(21))
    monkeypatch.delattr(language, "read")
    edits = ["move this fucking rock up 50", *["up 50"] * 10]
    with CaptureQueriesContext(connection) as queries:
        answers = [plugin.ok(route, plugin.task(prompt, mode="agent")) for prompt in edits]
        slang = [plugin.ok(route, plugin.task("kill the lights")) for _ in range(3)]
    assert [answer.get("assistantText") for answer in answers] == [None] * 11
    assert len({answer.get("assistantText") for answer in slang}) == 1
    assert not [q for q in queries if '"agent_' in q["sql"] or '"characters"' in q["sql"]]
