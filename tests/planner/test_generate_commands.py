import json
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from jsonschema import Draft202012Validator

from planner.scene.plan import Action

DOCS = Path(__file__).parents[2] / "docs"


def test_the_published_schema_and_tables_are_up_to_date():
    call_command("generate_commands", "--check", "--folder", DOCS)


def test_a_stale_page_fails_the_check_and_is_rewritten_below_its_introduction(tmp_path):
    page = tmp_path / "commands.md"
    page.write_bytes("\ufeff# Ours\r\n".encode())
    with pytest.raises(CommandError, match=r"Out of date: commands\.md"):
        call_command("generate_commands", "--check", "--folder", tmp_path)
    call_command("generate_commands", "--folder", tmp_path)
    call_command("generate_commands", "--check", "--folder", tmp_path)
    assert page.read_text("utf-8").startswith("# Ours\n")


def test_the_schema_takes_the_example_of_the_manual_and_refuses_a_wrong_one():
    schema = json.loads((DOCS / "ue-tool-command.schema.json").read_text("utf-8"))
    page = (DOCS / "commands.md").read_text("utf-8")
    example = json.loads(page.split("```json")[1].split("```")[0])
    validator = Draft202012Validator(schema)
    assert Action.model_validate(example).dump() == example
    assert validator.is_valid(example)
    assert not validator.is_valid(example | {"command": "scene.deleteActor"})
    assert not validator.is_valid(example | {"params": {"deltaLocation": {"z": 50}}})
    assert not validator.is_valid({"command": "scene.duplicateActors", "params": {"count": 21}})
