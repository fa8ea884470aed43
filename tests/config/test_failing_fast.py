"""A list of bad items costs one error, however long it is and however deep it lies."""

import pytest
from pydantic import ValidationError

from orchestration.conflicts.wire import Ballot
from planner.intent import TaskRequest
from planner.scene.level_file import LevelFile
from planner.scene.selectors import Selector
from planner.wire.errors import explain
from sessions_app.gate.wire import ProposeRequest
from sessions_app.protections.wire import NewProtection

WRONG = [1] * 90
_DROP = {"command": "layout.drop", "params": {"where": {"not": {"names": WRONG}}}}


@pytest.mark.parametrize(
    ("shape", "body"),
    [
        (TaskRequest, {"prompt": "up", "context": {"selectionNames": WRONG}}),
        (TaskRequest, {"prompt": "up", "context": {"selection": [{"biome": 1}] * 90}}),
        (LevelFile, {"actors": [{}] * 90}),
        (LevelFile, {"actors": [{"components": [{"name": "a", "materials": WRONG}]}]}),
        (LevelFile, {"actors": [], "meshBounds": {f"SM_{n}": 1 for n in range(90)}}),
        (Selector, {"or": [{"and": WRONG}] * 90}),
        (ProposeRequest, {"actions": [_DROP] * 90}),
        (Ballot, {"ranking": [[]] * 90}),
    ],
)
def test_a_list_stops_at_its_first_bad_item(shape, body):
    with pytest.raises(ValidationError) as refusal:
        shape.model_validate(body)
    assert refusal.value.error_count() <= 3


def test_a_list_whose_first_item_is_bad_is_not_called_empty():
    with pytest.raises(ValidationError) as refusal:
        NewProtection.model_validate({"actorNames": [1, "Bench"]})
    assert explain(refusal.value) == "actorNames[0] must be text"


def test_too_long_a_list_is_refused_before_its_items_are_read():
    with pytest.raises(ValidationError) as refusal:
        TaskRequest.model_validate({"prompt": "up", "context": {"selection": [1] * 100_001}})
    assert explain(refusal.value) == "context.selection must have at most 100,000 items"
