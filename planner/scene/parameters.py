"""A command's parameters, read from its class, for schemas, prompts and docs to be made from."""

import inspect
from dataclasses import dataclass
from functools import cache
from typing import Any

from pydantic import BaseModel

from planner.scene.commands import Command, Targeted

TARGET_KEYS = ("target", "actorNames")
_NAMED = ("Vec", "Rot", "Point", "Selector")
_NO_BOUND = 2**31 - 1


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    schema: dict[str, Any]
    """The JSON schema of a value that is present."""
    required: bool
    default: object
    description: str
    shape: str
    """For people and models: `vec`, `x|y|z`, `integer 1-20`, `[text]`, `{min, max}`."""

    @property
    def kind(self) -> str:
        """`vec`, `rot`, or the JSON type."""
        return str(self.schema.get("type") or self.schema["$ref"].rpartition("/")[2].lower())


def shape_of(schema: dict[str, Any], definitions: dict[str, Any]) -> str:
    if "anyOf" in schema:
        kinds = (each for each in schema["anyOf"] if each.get("type") != "null")
        return "|".join(dict.fromkeys(shape_of(each, definitions) for each in kinds))
    if "enum" in schema:
        return "|".join(schema["enum"])
    if "$ref" in schema:
        name: str = schema["$ref"].rpartition("/")[2]
        return name.lower() if name in _NAMED else shape_of(definitions[name], definitions)
    if "properties" in schema:
        required = schema.get("required", ())
        keys = (key if key in required else f"{key}?" for key in schema["properties"])
        return f"{{{', '.join(keys)}}}"
    if schema["type"] == "array":
        return f"[{shape_of(schema['items'], definitions)}]"
    if schema["type"] == "integer" and schema.get("maximum", _NO_BOUND) < _NO_BOUND:
        return f"integer {schema['minimum']}-{schema['maximum']}"
    return "text" if schema["type"] == "string" else str(schema["type"])


def purpose(command: type[Command]) -> str:
    return " ".join((inspect.getdoc(command) or "").split())


@cache
def parameters(command: type[BaseModel]) -> tuple[Parameter, ...]:
    """The target first, then what is required, then the rest."""
    schema = command.model_json_schema()
    definitions = schema.get("$defs", {})
    schema = definitions[command.__name__] if "$ref" in schema else schema  # one that nests itself
    found = [
        Parameter(
            name=name,
            schema=field.get("anyOf", [field])[0],
            required=name in schema.get("required", ()),
            default=field.get("default"),
            description=" ".join(field.get("description", "").split()),
            shape=shape_of(field, definitions),
        )
        for name, field in schema["properties"].items()
        if not field.get("readOnly")
    ]
    return tuple(sorted(found, key=lambda p: (p.name not in TARGET_KEYS, not p.required)))


def own_parameters(command: type[Command]) -> list[Parameter]:
    """Without the two that every targeted command has."""
    shared = TARGET_KEYS if issubclass(command, Targeted) else ()
    return [parameter for parameter in parameters(command) if parameter.name not in shared]
