import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from planner.drafting.answers import read_answer
from planner.drafting.validation import Invalid
from tests.planner.asking import UP, lift, raw

LIFT = json.dumps(lift())
UNUSED = {"deltaRotation": None, "scale": None, "actorNames": None}


@pytest.mark.parametrize(
    "text",
    [
        f"```json\n{LIFT}\n```",
        f"Sure {{boss}}, here:\n{LIFT}\nAnything else?",
        json.dumps({"plan": lift()}),
        json.dumps({"actions": [raw("modifyActor", deltaLocation=UP, **UNUSED)], "goal": None}),
        *(
            json.dumps(lift(by=by))
            for by in (
                [0, 0, 50],
                "0, 0, 50",
                "(X=0.0,Y=0.0,Z=50.0)",
                json.dumps(UP),
                {"x": "0", "y": None, "Z": "5e1"},
            )
        ),
    ],
)
def test_a_slip_with_one_meaning_is_forgiven(text):
    assert read_answer(text).plan == read_answer(LIFT).plan


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (LIFT[:-2], "no complete JSON"),
        (LIFT + LIFT.replace("50", "500"), "more than one plan"),
        (lift(by=[0, 0, float("nan")]), "NaN"),
        (lift(by=[0, 0, "NaN"]), "must be a number"),
        (lift(by=[0, 0, "1e999"]), "finite"),
        (lift(by=[0, 0, True]), "must be a number"),
        (lift(by="0,5, 0, 50"), "three numbers"),
        ({"actions": [raw("modifyActor", scale={"z": 2})]}, r"scale\.x is required"),
        ({"actions": [raw("modifyActor", scale=[0, 0, 0])]}, "vanish"),
        ({"actions": [raw("explode")]}, "explode is not a command"),
        ({"actions": [raw("addActorTag", tag="a\0b")]}, "NUL"),
        ({"reply": "\ud83d"}, "lone surrogate"),
        ({"actions": [], "reply": " "}, "neither"),
        ('{"actions":' + "[" * 50_000, "too deep"),
    ],
    ids=lambda value: str(value)[:20].encode("ascii", "ignore").decode(),
)
def test_any_other_is_refused_with_the_cause(answer, cause):
    with pytest.raises(Invalid, match=cause):
        read_answer(answer if isinstance(answer, str) else json.dumps(answer))


def test_plain_words_are_made_fit_to_store():
    assert read_answer("It is\0 low.\ud83d", words_suffice=True).reply == "It is low."


def test_a_key_in_the_answer_is_hidden_even_if_it_is_escaped(settings):
    settings.OPENAI_API_KEY = "sk-A1b2C3d4E5f6"
    assert read_answer('{"reply": "\\u0073k-A1b2C3d4E5f6"}').reply == "[redacted]"


_KEYS = st.sampled_from(["x", "id", "type", "target", "actorNames", "scale", "count", "offset"])
_VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text("01,=[]xz ", max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_KEYS, inner, max_size=3),
    max_leaves=6,
)


@given(st.sampled_from(["scene.modifyActor", "scene.duplicateActors", 5]), _VALUES, _VALUES)
def test_any_json_is_read_or_refused_and_never_crashes(command, params, stops):
    answer = {"actions": [{"command": command, "params": params}], "stopConditions": stops}
    with contextlib.suppress(Invalid):
        assert read_answer(json.dumps(answer)).plan.actions[0].command == command
