import pytest
from pydantic import ValidationError

from planner.scene.context import Context
from planner.scene.level import CannotApply
from planner.scene.scene import Scene
from planner.wire.errors import explain
from tests.level import plugin_scene, whole_scene


@pytest.mark.parametrize(
    ("context", "error"),
    [
        ({"biome": "x"}, "biome is not allowed; did you mean environment.gameStyle?"),
        ({"selectionName": []}, "selectionName is not allowed; did you mean selectionNames?"),
        (
            {"lighting": {"fogDensty": 1}},
            "lighting.fogDensty is not allowed; did you mean fogDensity?",
        ),
        (
            {"level": {"zzz": 1}},
            "level.zzz is not allowed; the allowed keys are mapName, levelName",
        ),
        ({"selection": [{"label": "A"}]}, "selection[0].name is required"),
        (
            {"selection": [{"name": "A", "scale": {"x": 1, "y": 1, "z": 1, "w": 1}}]},
            "selection[0].scale.w is not allowed",
        ),
        ({"selectionNames": "Rock"}, "selectionNames must be a list"),
        ({"selectionNames": [" "]}, "selectionNames[0] must not be empty"),
        ({"manualStop": "yes"}, "manualStop must be true or false"),
    ],
)
def test_an_error_names_the_key_and_the_cure(context, error):
    with pytest.raises(ValidationError) as caught:
        Context.model_validate(context)
    assert explain(caught.value) == error


def test_a_whole_number_may_be_written_as_a_float():
    assert Context.model_validate({"maxDrawCalls": 2000.0}).max_draw_calls == 2000


def test_both_forms_of_the_selection_count_each_actor_once():
    context = {"selection": ["A", {"name": "B_0", "label": "B"}], "selectionNames": ["b", "C"]}
    scene = Scene.of(Context.model_validate(context))
    assert [actor.name for actor in scene.selection] == ["A", "B_0", "C"]


def test_a_lone_light_gets_its_value_from_the_hints():
    scene = plugin_scene("Sun", lighting={"directionalLightIntensity": 4})
    assert scene.selection[0].intensity == 4


def test_a_selection_must_be_in_the_registered_level():
    with pytest.raises(CannotApply, match="no actor called Ghost"):
        whole_scene("Ghost")
