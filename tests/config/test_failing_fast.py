"""A list of bad items costs one error, however long it is and however deep it lies."""

import pytest
from pydantic import ValidationError

from orchestration.conflicts.wire import Ballot
from planner.intent import TaskRequest
from planner.scene.level_file import LevelFile
from planner.scene.selectors import Selector
from sessions_app.gate.wire import ProposeRequest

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
