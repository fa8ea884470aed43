import pytest
from hypothesis import given
from hypothesis import strategies as st

from social.escalation import Thresholds, Tone, decide

FIRMNESS = ["decline_1", "decline_2", "decline_3", "courteous", "minimal", "silence"]


def firmness(*case):
    return FIRMNESS.index(decide(*case).situation)


@given(
    persistence=st.integers(0, 5),
    more=st.integers(0, 3),
    score=st.integers(-100, 100),
    loss=st.integers(0, 200),
    tone=st.sampled_from(Tone),
    power=st.floats(-1, 1),
    limits=st.builds(Thresholds, st.floats(0, 1), st.integers(0, 100)),
)
def test_persistence_a_worse_score_or_a_worse_tone_never_softens_the_answer(
    persistence, more, score, loss, tone, power, limits
):
    usual = firmness(persistence, score, tone, power, limits)
    assert firmness(persistence + more, score, tone, power, limits) >= usual
    assert firmness(persistence, max(-100, score - loss), tone, power, limits) >= usual
    neutral = firmness(persistence, score, Tone.NEUTRAL, power, limits)
    for worse in (Tone.HOSTILE, Tone.MANIPULATIVE):
        assert firmness(persistence, score, worse, power, limits) >= neutral


@pytest.mark.parametrize(
    ("tone", "score", "power", "ladder"),
    [
        ("neutral", 20, 0, "decline_1 decline_2 minimal silence"),
        ("neutral", -20, 0, "decline_1 decline_2 minimal silence"),
        ("neutral", 21, 0, "decline_1 decline_1 decline_2 minimal"),
        ("neutral", -21, 0, "decline_2 minimal silence silence"),
        ("polite", 0, 0, "decline_1 decline_2 courteous courteous"),
        ("manipulative", 0, 0, "decline_2 minimal silence silence"),
        ("manipulative", 21, 0, "decline_2 decline_2 minimal silence"),
        ("hostile", 0, 0.3, "decline_2 decline_3 silence silence"),
        ("hostile", 0, -0.3, "decline_2 decline_3 silence silence"),
        ("hostile", 0, 0.31, "decline_3 decline_3 silence silence"),
        ("hostile", 0, -0.31, "silence silence silence silence"),
    ],
)
def test_four_tries_climb_the_table(tone, score, power, ladder):
    assert [decide(n, score, Tone(tone), power).situation for n in range(4)] == ladder.split()
