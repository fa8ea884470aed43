import json

import pytest
from pydantic import ValidationError

from planner.scene.level_file import LevelFile
from planner.scene.preview import applied
from planner.wire.errors import explain
from tests.level import LEVEL_JSON, sample_level
from tests.planner.asking import UP, action

CRATE = LEVEL_JSON["actors"][1]


def test_a_level_is_written_as_it_was_read():
    assert LevelFile.of(sample_level()).dump() == LEVEL_JSON


def test_an_edited_level_survives_the_round_trip():
    edits = [
        action("modifyComponent", "BP_Door", componentName="Frame", deltaLocation=UP),
        action("createActor", actorClass="StaticMeshActor"),
        action("setLight", "Sun", color="#ff8800"),
    ]
    level = applied(edits, sample_level())
    assert LevelFile.model_validate_json(json.dumps(LevelFile.of(level).dump())).to_level() == level


@pytest.mark.parametrize(
    ("actors", "cause"),
    [
        ([CRATE | {"location": [1, 2]}], "in Crate_01, actors[0].location must be three numbers"),
        ([CRATE | {"mass": 5}], "in Crate_01, actors[0].mass is not allowed"),
        ([CRATE | {"scale": None}], "in Crate_01, scale is required"),
        ([CRATE, CRATE], "StaticMeshActor_1 is used by more than one actor"),
        ([5], "actors[0] must be an object"),
        ({"a": CRATE}, "actors must be a list"),
    ],
)
def test_a_faulty_actor_is_named(actors, cause):
    with pytest.raises(ValidationError) as caught:
        LevelFile.model_validate({"actors": actors})
    assert cause in explain(caught.value)
