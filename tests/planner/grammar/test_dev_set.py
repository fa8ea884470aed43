"""The 120 model-labelled development requests, judged by what they do to the level."""

import json
from pathlib import Path

import pytest

from planner.scene.vectors import wrap
from tests.planner.grammar.designer import Designer

FILE = Path(__file__).parents[2] / "data" / "requests-dev.jsonl"
CASES = [json.loads(line) for line in FILE.read_text("utf-8").splitlines()]


def check_field(actor, field, wanted):
    if field == "components":
        for name, values in wanted.items():
            for key, value in values.items():
                got = getattr(actor.component(name), key)
                assert (list(got) if key == "materials" else got) == value
    elif field == "rotation":
        assert list(map(wrap, actor.rotation)) == list(map(wrap, wanted))
    else:
        got = getattr(actor, field.replace("Compensation", "_compensation"))
        assert (list(got) if isinstance(wanted, list) else got) == wanted


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_request_does_what_its_label_says(case):
    designer = Designer()
    for turn in case.get("turns", [case]):
        designer.selection, before, expect = turn["selection"], designer.level, turn["expect"]
        designer.says(turn["prompt"])
        changes = designer.level.changes_from(before)
        arranged = expect.get("arrange", {"actors": [], "slots": []})
        touched = {*expect.get("change", ()), *expect.get("delete", ()), *arranged["actors"]}
        assert {change.before.label for change in changes if change.before} == touched
        assert [c.before.label for c in changes if not c.after] == expect.get("delete", [])
        added = [list(change.after.location) for change in changes if not change.before]
        assert added == [new["location"] for new in expect.get("add", [])]
        filled = [list(designer[label].location) for label in arranged["actors"]]
        assert sorted(filled) == sorted(arranged["slots"])
        for label, fields in expect.get("change", {}).items():
            for field, wanted in fields.items():
                check_field(designer.level.get(before.find(label)[0].name), field, wanted)
