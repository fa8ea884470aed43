from datetime import timedelta

import pytest
import time_machine
from django.core.exceptions import ImproperlyConfigured
from django.utils import timezone

from config.env import read_environment
from tests.social.talking import BATTLE, INSULT, Game, outcome


@pytest.fixture
def mira(api):
    return Game(api)


def moves(answer):
    return {change["reason"]: change["delta"] for change in answer["changes"]}


def mood(api, face="mira"):
    return api.get(f"/v1/avatars/{face}").json()["avatar"]["mood"]


def test_insults_and_pestering_lower_the_score_and_kind_words_mend_it(mira):
    assert moves(mira.say(BATTLE[0])) == {}
    assert moves(mira.say(INSULT)) == {"insult": -10, "pestering": -3}
    assert moves(mira.say(BATTLE[0], tone="polite")) == {"pestering": -3}
    assert moves(mira.say("I'm sorry, I was rude to you")) == {"apology": 6}
    assert moves(mira.say("lovely weather", tone="Polite")) == {"courtesy": 2}
    assert moves(mira.say("lovely weather", tone="manipulative")) == {"manipulation": -4}
    standing = mira.tool("check_relationship")
    assert standing["relationshipScore"] == -12
    assert [row["score_delta"] for row in standing["recentActions"]] == [-4, 2, 6, -3, -3]


def test_courtesy_cannot_be_farmed(mira, settings):
    assert [mira.say("thanks", tone="polite")["score"] for _ in range(2)] == [2, 2]
    settings.AGENT_SOCIAL_KINDNESS_COOLDOWN = 0
    mira.event("help")
    assert [mira.say("thanks", tone="polite")["score"] for _ in range(3)] == [19, 20, 20]


def test_time_mends_a_grudge_however_often_it_is_looked_at(mira):
    mira.event("attack")
    start, scores = timezone.now(), []
    for hours in (4, 8, 12, 16, 20, 24, 1000):
        with time_machine.travel(start + timedelta(hours=hours)):
            scores.append(mira.score())
    assert scores == [-20, -19, -18, -17, -16, -15, 0]
    latest = mira.tool("check_relationship")["recentActions"][0]
    assert (latest["action"], latest["score_delta"]) == ("time", 15)


@pytest.mark.parametrize(
    ("events", "score", "kind", "ladder"),
    [
        (["attack"] * 6, -100, "enemy", [2, "ignore"]),
        (["attack"] * 2, -40, "enemy", [2, "ignore"]),
        (["dislike"], -5, "cautious", [1, 2]),
        (["ignore"], 0, "neutral", [1, 2]),
        (["Help", "help", "trade"], 40, "ally", [1, 1]),
        (["help"] * 7, 100, "ally", [1, 1]),
    ],
)
def test_events_set_the_relationship_and_with_it_the_patience(mira, events, score, kind, ladder):
    *_, standing = (mira.event(event)["relationship"] for event in events)
    assert (standing["relationshipScore"], standing["relationshipType"]) == (score, kind)
    assert (standing["isEnemy"], standing["isAlly"]) == (kind == "enemy", kind == "ally")
    assert [outcome(mira.say(BATTLE[0])) for _ in ladder] == ladder


def test_score_changes_and_thresholds_are_settings(mira, settings, tmp_path):
    given = {"AGENT_SOCIAL_SCORE_CHANGES": "Insult = -1; rescue=+9,"}
    changes = read_environment(given, tmp_path / ".env").AGENT_SOCIAL_SCORE_CHANGES
    settings.AGENT_SOCIAL_SCORE_CHANGES, settings.AGENT_SOCIAL_ALLY_SCORE = changes, 9
    settings.AGENT_SOCIAL_TRAIT_THRESHOLD, settings.AGENT_SOCIAL_PATIENCE_SCORE = 0.9, 5
    assert mira.event("rescue")["relationship"]["isAlly"]
    answers = [mira.say(INSULT) for _ in range(2)]
    assert (moves(answers[0]), list(map(outcome, answers))) == ({"insult": -1}, [2, 2])


def test_a_malformed_score_change_is_explained(tmp_path):
    with pytest.raises(ImproperlyConfigured, match="such as insult=-15"):
        read_environment({"AGENT_SOCIAL_SCORE_CHANGES": "insult"}, tmp_path / ".env")


def test_an_insult_angers_that_face_alone_and_only_for_a_while(api, mira):
    mira.say("thank you", tone="polite")
    mira.say(INSULT)
    assert (mood(api), mood(api, "default")) == ("angry", "neutral")
    with time_machine.travel(timezone.now() + timedelta(seconds=9)):
        assert mood(api) == "calm"


def test_a_gentle_character_is_hurt_and_a_helped_one_is_happy(api, mira):
    Game.with_new(api, identity={"power_harmony": -0.8}).say(INSULT)
    mira.event("help")
    assert (mood(api, "npc"), mood(api)) == ("sad", "happy")
