"""A model that answers in one go can reach the commands that do not all fit in a prompt."""

import json

import pytest
from jsonschema import validate

from planner.drafting import Asker, repertoire
from planner.drafting.asking import size
from planner.drafting.validation import Invalid
from planner.scene.commands import COMMANDS, LAYOUTS
from planner.scene.scene import Turn
from tests.level import plugin_scene, whole_scene
from tests.planner.asking import LOCAL, intent

SCENE = whole_scene()


def asker(words, scene=SCENE, **more):
    return Asker(intent(words, scene, **more), LOCAL)


def names(prompt):
    return {command.name for command in prompt.commands}


def strictly(command, prompt, **given):
    """An answer as a server that enforces the schema would write it."""
    variants = prompt.schema["properties"]["actions"]["items"]["anyOf"]
    [fields] = [
        v["properties"] for v in variants if v["properties"]["command"]["enum"] == [command]
    ]
    params = dict.fromkeys(fields["params"]["required"]) | given
    answer = {"actions": [{"command": command, "params": params}], "reply": ""}
    validate(answer, prompt.schema)
    return json.dumps(answer)


@pytest.mark.proof
def test_every_further_command_is_reached_by_its_own_name_within_the_small_budget():
    for command in repertoire.further(SCENE):
        prompt = asker(" ".join(repertoire.words_of(command.name)[1:])).prompt()
        assert command.name in names(prompt)
        assert f"\n{command.name}: " in prompt.messages[0].content
        assert size(prompt.messages) + prompt.spare <= 2850
        assert json.loads(prompt.messages[1].content)["otherActors"]
    assert repertoire._CUES.keys() <= COMMANDS.keys() | LAYOUTS.keys()


def test_a_request_that_calls_for_everything_still_fits():
    assert size(asker(" ".join(repertoire._CUES.values())[:700]).prompt().messages) <= 2850


def test_an_answer_to_a_question_keeps_the_commands_of_its_request():
    history = [Turn("sprinkle some rocks about", asked=True)]
    assert "layout.scatter" in names(asker("twenty", history=history).prompt())


def test_the_stock_plugin_is_offered_nothing_that_needs_a_level():
    prompt = asker("scatter rocks in a room", plugin_scene("Bench")).prompt()
    assert all(command.in_prompt for command in prompt.commands)
    assert "where" not in json.dumps(prompt.schema)


def test_nested_shapes_pass_the_strict_schema_and_make_a_plan():
    asking = asker("block out a hut with a door")
    prompt = asking.prompt()
    door = dict.fromkeys(("at", "width", "height", "sill")) | {"kind": "door", "side": "north"}
    room = {"center": {"x": -1200, "y": -1200, "z": None}, "sizeX": 400, "sizeY": 400}
    text = strictly("layout.room", prompt, openings=[door], **room)
    assert "openings? [{kind?, side?" in prompt.messages[0].content
    assert len(asking.accept(text, prompt).rehearsal.level.created) == 6


def test_where_reaches_actors_that_the_prompt_left_out_but_nulls_reach_none():
    asking = asker("mark things")
    prompt = asking.prompt()
    nulls = dict.fromkeys(prompt.schema["$defs"]["Where"]["required"])

    def tagging(where):
        text = strictly("scene.addActorTag", prompt, target="byName", tag="Old", where=where)
        return asking.accept(text, prompt).rehearsal.steps[0].command.names()

    assert {SCENE.level.get(name).label[:6] for name in tagging(nulls | {"kind": "barrel"})} == {
        "Barrel"
    }
    with pytest.raises(Invalid, match="at least one actor"):
        tagging(nulls)
