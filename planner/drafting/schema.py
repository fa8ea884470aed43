"""The schema of a model's answer, in the subset that OpenAI, Gemini and local servers all take.

Every property is required, so an optional one is a union with null. A tag is a one-value enum,
since Gemini has no `const`. Text and lists are bounded, or a small model may never stop.
"""

from collections.abc import Collection, Sequence
from typing import Any

from planner.scene.commands import COMMANDS, LAYOUTS, Command, ModifyActor
from planner.scene.parameters import Parameter, parameters
from planner.scene.vectors import ANGLES, AXES

Schema = dict[str, Any]

MAX_ACTIONS = 20
MAX_NAMES = 50
_MAX_TEXT = 200
_MAX_REPLY = 600
_VECTORS = {"Vec": AXES, "Rot": ANGLES}


def offered(runnable: Collection[str]) -> list[type[Command]]:
    """What a model may use with an editor that runs these commands."""
    commands = [kind for name, kind in COMMANDS.items() if name in runnable and kind.in_prompt]
    return (
        [*commands, *(kind for kind in LAYOUTS.values() if kind.in_prompt)]
        if ModifyActor in commands
        else commands
    )


def answer_schema(commands: Sequence[type[Command]]) -> Schema:
    """With no commands, only words can be answered."""
    reply = {"type": "string", "maxLength": _MAX_REPLY}
    if not commands:
        return _object({"reply": reply})
    action = {"anyOf": [_action(command) for command in commands]}
    actions = {"type": "array", "items": action, "maxItems": MAX_ACTIONS}
    vectors = {
        name: _object({key: {"type": "number"} for key in keys}) for name, keys in _VECTORS.items()
    }
    return {**_object({"actions": actions, "reply": reply}), "$defs": vectors}


def _object(properties: dict[str, Schema]) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _action(command: type[Command]) -> Schema:
    params = _object({parameter.name: _property(parameter) for parameter in parameters(command)})
    return _object({"command": {"type": "string", "enum": [command.name]}, "params": params})


def _property(parameter: Parameter) -> Schema:
    value = _value(parameter.schema)
    if parameter.required or parameter.name == "target":
        return value
    return {"anyOf": [value, {"type": "null"}]}


def _value(schema: Schema) -> Schema:
    if "$ref" in schema:
        return {"$ref": schema["$ref"]}
    if "enum" in schema:
        return {"type": "string", "enum": schema["enum"]}
    if schema["type"] == "array":
        return {"type": "array", "items": _value(schema["items"]), "maxItems": MAX_NAMES}
    if schema["type"] == "string":
        return {"type": "string", "maxLength": _MAX_TEXT}
    # Ranges are left to validation: a server would silently turn a count of 300 into 30.
    return {"type": schema["type"]}
