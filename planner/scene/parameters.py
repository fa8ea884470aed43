"""A command's parameters, read from its class, for schemas, prompts and docs to be made from."""

import inspect
from dataclasses import dataclass
from functools import cache
from typing import Any

from planner.scene.commands import Command, Targeted

TARGET_KEYS = ("target", "actorNames")


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    schema: dict[str, Any]
    """The JSON schema of a value that is present."""
    required: bool
    default: object
    description: str

    @property
    def kind(self) -> str:
        """`vec`, `rot`, or the JSON type."""
        return str(self.schema.get("type") or self.schema["$ref"].rpartition("/")[2].lower())

    @property
    def shape(self) -> str:
        """For people and models: `vec`, `x|y|z`, `integer 1-20`, `[text]`."""
        return _shape(self.schema)


def _shape(schema: dict[str, Any]) -> str:
    if "enum" in schema:
        return "|".join(schema["enum"])
    if "$ref" in schema:
        return str(schema["$ref"].rpartition("/")[2].lower())
    if schema["type"] == "array":
        return f"[{_shape(schema['items'])}]"
    if schema["type"] == "integer" and {"minimum", "maximum"} <= schema.keys():
        return f"integer {schema['minimum']}-{schema['maximum']}"
    return "text" if schema["type"] == "string" else str(schema["type"])


def purpose(command: type[Command]) -> str:
    return " ".join((inspect.getdoc(command) or "").split())


@cache
def parameters(command: type[Command]) -> tuple[Parameter, ...]:
    """The target first, then what is required, then the rest."""
    schema = command.model_json_schema()
    found = [
        Parameter(
            name=name,
            schema=field.get("anyOf", [field])[0],
            required=name in schema.get("required", ()),
            default=field.get("default"),
            description=" ".join(field.get("description", "").split()),
        )
        for name, field in schema["properties"].items()
        if not field.get("readOnly")
    ]
    return tuple(sorted(found, key=lambda p: (p.name not in TARGET_KEYS, not p.required)))


def own_parameters(command: type[Command]) -> list[Parameter]:
    """Without the two that every targeted command has."""
    shared = TARGET_KEYS if issubclass(command, Targeted) else ()
    return [parameter for parameter in parameters(command) if parameter.name not in shared]
