"""Sentences from the tests, the manual and the request sets of release 0.1.0.

`effect` is what that release's grammar did. `now` is there only where it did nothing, or did the
wrong thing, and the present grammar does this instead.
"""

import json
from functools import cache
from pathlib import Path

import pytest

from planner.scene.commands import COMMANDS
from tests.level import WITH_LIGHTING
from tests.planner.grammar.designer import Designer

FILE = Path(__file__).parents[2] / "data" / "released-effects.jsonl"
CASES = [json.loads(line) for line in FILE.read_text("utf-8").splitlines()]
LEAST_KEPT = 0.97


def rounded(value):
    if isinstance(value, dict):
        return {key: rounded(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(rounded, value))
    return round(value, 2) if isinstance(value, float) else value


def play(case):
    """The effect of its last turn, and whether that took an offer."""
    commands = COMMANDS if case.get("everyCommand") else WITH_LIGHTING
    designer = Designer(whole=case.get("whole", False), commands=commands)
    for prompt, designer.selection in case["turns"]:
        if offered := bool(getattr(designer.says(prompt), "offer", "")):
            designer.says("yes")
    return rounded(designer.effect), offered


@cache
def results():
    return [(case, *play(case)) for case in CASES]


@pytest.mark.proof
def test_no_sentence_has_changed_to_another_edit():
    for case, effect, offered in results():
        wanted = rounded(case.get("now", case["effect"]))
        assert effect in (wanted, {}) or (offered and not wanted), case["turns"]


@pytest.mark.proof
def test_nearly_all_of_the_edits_are_still_made():
    kept = [effect != {} for case, effect, _ in results() if case["effect"]]
    assert sum(kept) >= LEAST_KEPT * len(kept)


@pytest.mark.parametrize(
    "case", [case for case in CASES if case.get("manual")], ids=lambda case: case["turns"][-1][0]
)
def test_an_example_of_the_released_manual_keeps_its_effect(case):
    assert play(case) == (rounded(case["effect"]), False)
