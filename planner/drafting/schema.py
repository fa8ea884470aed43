"""The schema of a model's answer, in the subset that OpenAI, Gemini and local servers all take.

Every property is required, so an optional one is a union with null. A tag is a one-value enum,
since Gemini has no `const`. Text and lists are bounded, or a small model may never stop.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

from planner.scene.commands import Command, Targeted
from planner.scene.parameters import parameters
from planner.scene.problems import Kind

Schema = dict[str, Any]

MAX_ACTIONS = 20
MAX_NAMES = 50
WHERE_KEYS = ("kind", "class", "tag", "folder", "pattern", "problem")
"""A flat part of the selector. In a strict schema, all of it would cost 28 nulls at each depth."""
_MAX_TEXT = 200
_MAX_REPLY = 600
_NULL = {"type": "null"}


def answer_schema(commands: Sequence[type[Command]], *, with_where: bool = False) -> Schema:
    """With no commands, only words can be answered."""
    reply = {"type": "string", "maxLength": _MAX_REPLY}
    if not commands:
        return _object({"reply": reply})
    action = {"anyOf": [_action(command, with_where) for command in commands]}
    actions = {"type": "array", "items": action, "maxItems": MAX_ACTIONS}
    shapes = {name: shape for command in commands for name, shape in shapes_of(command).items()}
    if with_where:
        texts: Schema = {key: {"type": "string"} for key in WHERE_KEYS}
        texts["problem"] = {"enum": [kind.value for kind in Kind]}
        shapes["Where"] = {"type": "object", "properties": texts}
    definitions = {name: _value(shape) for name, shape in shapes.items()}
    return {**_object({"actions": actions, "reply": reply}), "$defs": definitions}


@cache
def _whole(command: type[Command]) -> Schema:
    return command.model_json_schema()


def shapes_of(command: type[Command]) -> dict[str, Schema]:
    """The named shapes that its parameters use, such as Vec and Opening."""
    return dict(_whole(command).get("$defs", {}))


def _object(properties: dict[str, Schema]) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _action(command: type[Command], with_where: bool) -> Schema:
    fields = _whole(command)["properties"]
    params = {
        each.name: _property(fields[each.name], each.required or each.name == "target")
        for each in parameters(command)
    }
    if with_where and issubclass(command, Targeted):
        params["where"] = _property({"$ref": "#/$defs/Where"}, is_required=False)
    name = {"type": "string", "enum": [command.name]}
    return _object({"command": name, "params": _object(params)})


def _property(field: Schema, is_required: bool) -> Schema:
    forms = (form for form in field.get("anyOf", [field]) if form != _NULL)
    values = [*map(_value, forms), *([] if is_required else [_NULL])]
    return {"anyOf": values} if len(values) > 1 else values[0]


def _value(schema: Schema) -> Schema:
    if "$ref" in schema:
        return {"$ref": schema["$ref"]}
    if "enum" in schema:
        return {"type": "string", "enum": schema["enum"]}
    if schema["type"] == "object":
        required, fields = schema.get("required", ()), schema["properties"]
        return _object({name: _property(fields[name], name in required) for name in fields})
    if schema["type"] == "array":
        return {"type": "array", "items": _value(schema["items"]), "maxItems": MAX_NAMES}
    if schema["type"] == "string":
        return {"type": "string", "maxLength": _MAX_TEXT}
    # Ranges are left to validation: a server would silently turn a count of 300 into 30.
    return {"type": schema["type"]}
