from jsonschema import Draft202012Validator

from planner.drafting.repertoire import further, standing
from planner.drafting.schema import answer_schema
from planner.scene.commands import COMMANDS
from tests.level import whole_scene

SCHEMA = answer_schema([*standing(COMMANDS), *further(whole_scene())], with_where=True)
KEYWORDS = {"type", "enum", "anyOf", "items", "maxItems", "maxLength", "$ref", "$defs"}


def parts(schema):
    yield schema
    named = (*schema.get("properties", {}).values(), *schema.get("$defs", {}).values())
    for inner in filter(None, (*named, *schema.get("anyOf", ()), schema.get("items"))):
        yield from parts(inner)


def test_the_schema_is_strict_and_bounded_throughout():
    Draft202012Validator.check_schema(SCHEMA)
    for part in parts(SCHEMA):
        assert part.keys() <= KEYWORDS | {"properties", "required", "additionalProperties"}
        assert "$ref" not in part or len(part) == 1
        if part.get("type") == "object":
            assert (part["required"], part["additionalProperties"]) == (
                [*part["properties"]],
                False,
            )
        if part.get("type") in ("string", "array"):
            assert part.keys() & {"enum", "maxLength", "maxItems"}


def test_it_ties_each_command_to_its_own_parameters():
    def fits(command):
        params = {"target": "selection", "actorNames": None, "tag": "Old", "where": None}
        answer = {"actions": [{"command": command, "params": params}], "reply": ""}
        return Draft202012Validator(SCHEMA).is_valid(answer)

    assert fits("scene.addActorTag")
    assert not fits("scene.deleteActor")
