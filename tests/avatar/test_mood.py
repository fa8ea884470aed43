import json
import math
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from avatar.agent import Agent
from avatar.mood import Intent, Mood, MoodState, Source, apply, feeling

CASES_FILE = Path(__file__).parents[1] / "data" / "mood-cases.jsonl"
CASES = [json.loads(line) for line in CASES_FILE.read_text("utf-8").splitlines()]
HOUR = 3_600_000

amounts = st.floats() | st.floats(0, 1)
intents = st.builds(Intent, st.sampled_from(Source), st.sampled_from(Mood), amounts, amounts)
sure = st.builds(Intent, st.just(Source.INLINE), st.sampled_from(Mood), amounts, st.just(1.0))
angry = st.builds(Intent, st.just(Source.INLINE), st.just(Mood.ANGRY), amounts, st.just(1.0))


def inline(mood, intensity=0.9):
    return Intent(Source.INLINE, mood, intensity, 1.0)


def played(steps):
    state, now = MoodState(), 10 * HOUR
    for pause, intent in steps:
        now += pause
        was = feeling(state, now)
        state, outcome = apply(state, intent, now)
        yield now, was, state, outcome


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_agent_follows_the_mood_rules(case):
    agent, now = Agent(), 0
    agent.tick(0 if case["fresh"] else 60_000)
    for step in case["steps"]:
        while now < step["t"]:
            pause = min(200 - now % 200, step["t"] - now)
            agent.tick(pause)
            now += pause
        if asked := step.get("intent"):
            numbers = float(asked["intensity"]), float(asked["confidence"])
            agent.push_emotion_intent(Intent(Source(asked["source"]), asked["mood"], *numbers))
        elif "set_mood" in step:
            agent.set_mood(**step["set_mood"])
        else:
            shown, expected = agent.get_avatar(), step["expect"]
            assert shown.mood == expected["mood"]
            assert shown.intensity == pytest.approx(expected["intensity"], abs=0.005)


@given(st.lists(st.tuples(st.integers(-5000, 9000), intents | sure)), st.integers(-HOUR, 90_000))
def test_no_intent_or_clock_breaks_the_caps(steps, later):
    caps = {"neutral": 0, "calm": 0.5, "angry": 0.6}
    for now, _, state, _ in played(steps):
        for mood, intensity in feeling(state, now), feeling(state, now + later):
            assert 0 <= intensity <= caps.get(mood, 1)


@given(st.lists(st.tuples(st.integers(0, 5000), intents | angry), min_size=5))
def test_anger_is_gone_eight_seconds_after_it_began(steps):
    for now, was, state, _ in played(steps):
        if was.mood is not Mood.ANGRY:
            began = now
        assert feeling(state, began + 8000).mood is not Mood.ANGRY


@given(st.lists(st.tuples(st.integers(0, 4000), intents | sure), min_size=25))
def test_no_minute_holds_more_than_six_accepted_changes(steps):
    changes = [
        now
        for now, was, state, outcome in played(steps)
        if outcome.accepted and state.mood is not was.mood
    ]
    assert all(late - early >= 60_000 for early, late in zip(changes, changes[6:], strict=False))


def test_a_clock_set_back_neither_prolongs_anger_nor_the_cooldown():
    state, _ = apply(MoodState(), inline("angry"), 2 * HOUR)
    assert feeling(state, HOUR).mood == "neutral"
    state, outcome = apply(state, inline("happy"), HOUR)
    assert (outcome.accepted, state.mood) == (True, "happy")


def test_a_clock_set_back_keeps_the_budget_spent_for_one_minute():
    *_, (now, _, state, _) = played([(1000, inline(mood)) for mood in ["happy", "amused"] * 3])
    state, outcome = apply(state, inline("happy"), now - HOUR)
    assert "budget" in outcome.reason
    assert apply(state, inline("happy"), now - HOUR + 60_000)[1].accepted


def test_a_process_whose_clock_lags_a_little_sees_the_mood_and_the_cooldown():
    state, _ = apply(MoodState(), inline("happy"), HOUR)
    assert feeling(state, HOUR - 300) == ("happy", 0.9)
    assert not apply(state, inline("amused"), HOUR - 300)[1].accepted


@pytest.mark.parametrize("step", [-5000, math.nan, math.inf])
def test_a_senseless_tick_changes_nothing(step):
    agent = Agent()
    agent.set_mood("happy")
    agent.tick(step)
    assert agent.get_avatar()[2:] == ("happy", 0.7)


def test_the_agent_draws_its_mood_until_it_starts_afresh():
    agent = Agent()
    neutral = agent.generate_scene()
    agent.set_mood("sad")
    assert agent.generate_mutation_shapes() != neutral[-5:]
    assert all(shape in agent.generate_scene() for shape in agent.generate_mutation_shapes())
    agent.initialize()
    assert agent.generate_scene() == neutral
