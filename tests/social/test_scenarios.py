"""The specification's four scenarios, over HTTP and with no model."""

import pytest

from social.voice.phrases import built_in
from tests.social.talking import BATTLE, INSULT, Game, line, outcome

pytestmark = pytest.mark.usefixtures("language_method")

PERSONALITIES = {
    "plain": ({}, {"plain"}, 2),
    "high logic": ({"logic_emotion": 0.8}, {"analytical"}, 2),
    "low logic, high power": (
        {"logic_emotion": -0.8, "power_harmony": 0.8},
        {"emotional", "dominant"},
        3,
    ),
    "high power": ({"power_harmony": 0.8}, {"dominant"}, 3),
    "low power": ({"power_harmony": -0.8}, {"gentle"}, "silence"),
    "chaotic": ({"order_chaos": -0.9}, {"plain", "rude"}, 2),
}


@pytest.fixture(params=PERSONALITIES)
def personality(request):
    return PERSONALITIES[request.param]


@pytest.fixture
def game(api, personality):
    return Game.with_new(api, identity=personality[0], focus="bees", refuses=["join the battle"])


def test_three_invitations_get_a_polite_no_a_direct_no_and_dots(game, personality):
    first, second, third = answers = [game.say(text) for text in BATTLE]
    assert [outcome(answer) for answer in answers] == [1, 2, "ignore"]
    assert [answer["persistence"]["persistenceLevel"] for answer in answers] == [0, 1, 2]
    assert first["decision"]["args"].keys() == {"userId", "message", "level"}
    in_character = [each for each in built_in()["decline_2"] if each.style in personality[1]]
    assert line(second) in [each.text.format(focus="bees", name="Npc") for each in in_character]
    assert third["decision"]["args"] == {"userId": "ada", "message": "...", "sendResponse": True}


def test_a_hostile_first_request_is_answered_by_power(game, personality):
    answer = game.say(INSULT)
    assert (answer["tone"], outcome(answer)) == ("hostile", personality[2])
    assert ("message" in answer["decision"]["args"]) == (personality[2] != "silence")


@pytest.mark.parametrize("texts", [BATTLE, [BATTLE[0]] * 3])
def test_the_demo_character_refuses_battles_on_first_start(api, texts):
    answers = [Game(api).say(text) for text in texts]
    assert [outcome(answer) for answer in answers] == [1, 2, "ignore"]
    assert "rebuilding the village" in line(answers[0])
    assert outcome(Game(api, user="bo").say(INSULT)) == 3


def test_small_talk_between_invitations_gets_a_reply_and_forgives_nothing(api):
    game = Game(api)
    texts = [BATTLE[0], "what a lovely morning", "where can I buy bread?", BATTLE[2], "come on"]
    assert [outcome(game.say(text)) for text in texts] == [1, "reply", "reply", 2, "ignore"]


def test_health_names_the_language_method(api, language_method):
    assert api.get("/health").json()["language"] == language_method
