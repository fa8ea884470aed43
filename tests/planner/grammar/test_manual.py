"""Runs every example in docs/what-you-can-say.md, and in the forms."""

import re
from pathlib import Path

import pytest

from planner.grammar import Edit, NoEdit, NotUnderstood, Question, book, edits
from planner.scene.commands import COMMANDS, LAYOUTS
from tests.planner.grammar.designer import in_the_yard

PAGE = (Path(__file__).parents[3] / "docs" / "what-you-can-say.md").read_text("utf-8")
KINDS = {"A question": Question, "No edit": NoEdit, "Not understood": NotUnderstood}
NAMES = {
    "actor": "Crate_04",
    "other": "Platform",
    "third": "Pillar_A",
    "material": "M_Gold",
    "mesh": "SM_Rock",
}


def examples(heading):
    section = PAGE.partition(f"## {heading}\n")[2].partition("\n## ")[0]
    rows = [line.split("|")[1:4] for line in section.splitlines() if re.match(r"\|.*`", line)]
    assert rows
    return [
        (first.strip(), re.findall(r"\w+", selected), example.replace(" → ", " // "))
        for first, selected, cell in rows
        for example in re.findall("`(.+?)`", cell)
    ]


@pytest.mark.parametrize(("kind", "selected", "example"), examples("Edits"))
def test_an_example_edit_changes_the_level(kind, selected, example):
    designer = in_the_yard(*selected)
    reading = designer.says(example)
    assert isinstance(reading, Edit), reading
    assert designer.effect or reading.commands[0].harmless


@pytest.mark.parametrize(("answer", "selected", "example"), examples("Questions"))
def test_an_example_question_gets_the_answer_shown(answer, selected, example):
    assert in_the_yard(*selected).says(example).reply == answer


@pytest.mark.parametrize(("kind", "selected", "example"), examples("What changes nothing"))
def test_an_example_of_no_edit_gets_that_kind_of_reply(kind, selected, example):
    reading = in_the_yard(*selected).says(example)
    assert type(reading) is KINDS[kind.partition(":")[0]]
    assert not getattr(reading, "offer", "")


@pytest.mark.parametrize(
    ("form", "example"),
    [(form, example) for form in book.forms().values() for example in form.examples],
    ids=lambda value: getattr(value, "name", ""),
)
def test_a_forms_example_has_one_reading(form, example):
    selected = ("BP_Door",) if "component" in example else ("Crate_01", "Crate_02", "Crate_03")
    names = NAMES | {"actor": "Barrel_03"} if form.name == "drop" else NAMES
    reading = in_the_yard(*selected).says(example.format_map(names))
    assert isinstance(reading, Edit | NoEdit), reading


def test_every_rule_and_form_compiles_and_has_something_to_do():
    assert all(rule.first or rule.optional for rule in book.rules().values())
    for form in book.forms().values():
        assert form.pattern.first
        assert form.amendment.first
        assert form.role != "edit" or callable(edits.builder(form))
        assert {need.partition("|")[0] for need in form.needs} <= form.ask.keys()


def test_every_command_can_be_asked_for():
    home = Path(book.__file__).parent
    source = "".join(
        p.read_text("utf-8") for p in (*home.glob("edits/*.py"), *home.glob("forms/*"))
    )
    made_by_others = {"scene.createActor", "scene.spawnActors", "scene.restoreActors"}
    unspoken = {
        name
        for name, kind in (COMMANDS | LAYOUTS).items()
        if f'"{name}"' not in source and not re.search(rf"\b{kind.__name__}\b", source)
    }
    assert unspoken <= made_by_others
