"""Runs every example in docs/what-you-can-say.md."""

import re
from pathlib import Path

import pytest

from planner.grammar import Edit
from planner.scene.commands import COMMANDS
from tests.planner.grammar.designer import Designer

PAGE = (Path(__file__).parents[3] / "docs" / "what-you-can-say.md").read_text("utf-8")
EDITS, _, NO_EDITS = PAGE.partition("## What changes nothing")


def examples(text):
    rows = [line.split("|")[1:4] for line in text.splitlines() if re.match(r"\|.*`", line)]
    return [
        (example, selected) for _, selected, cell in rows for example in re.findall("`(.+?)`", cell)
    ]


def last_reading(example, selected):
    designer = Designer(*re.findall(r"\w+", selected), whole=True, commands=COMMANDS)
    return [designer.says(prompt) for prompt in example.split(" → ")][-1]


@pytest.mark.parametrize(("example", "selected"), examples(EDITS))
def test_an_example_edit_is_understood(example, selected):
    assert isinstance(last_reading(example, selected), Edit)


@pytest.mark.parametrize(("example", "selected"), examples(NO_EDITS))
def test_an_example_of_no_edit_changes_nothing(example, selected):
    assert not isinstance(last_reading(example, selected), Edit)
