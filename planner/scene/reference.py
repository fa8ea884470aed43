"""The published reference of the commands: a JSON schema and the tables of the manual."""

from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema
from pydantic_core import core_schema

from planner.scene.commands import COMMANDS, LAYOUTS, Command, Risk, Targeted, Tier
from planner.scene.parameters import Parameter, own_parameters, purpose
from planner.wire.shapes import LARGEST

_FAR_BOUNDS = (LARGEST, -LARGEST, 2**31, -(2**31))
_KEYWORDS = {"ge": "minimum", "le": "maximum"}  # as in `Wire`, for shapes that are not one
_HEADINGS = {
    Tier.COMMON: "Common commands",
    Tier.LIGHTING: "Lighting commands",
    Tier.EXTENDED: "Extended commands",
    Tier.SANDBOX: "Sandbox commands",
    Tier.LAYOUT: "Layout commands",
}


class _AsSent(GenerateJsonSchema):
    """An editor never gets null: what is absent is left out."""

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        if schema.get("default") is None:
            return self.generate_inner(schema["schema"])
        return super().default_schema(schema)

    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def action_schema() -> dict[str, Any]:
    """The JSON schema of one action as an editor gets it."""
    references, definitions = models_json_schema(
        [(command, "validation") for command in COMMANDS.values()], schema_generator=_AsSent
    )
    return {
        "$schema": GenerateJsonSchema.schema_dialect,
        "title": "Callboard action",
        "type": "object",
        "properties": {"command": {"enum": [*COMMANDS]}, "risk": {"enum": [*map(str, Risk)]}},
        "required": ["command", "params"],
        "oneOf": [
            {"properties": {"command": {"const": name}, "params": references[kind, "validation"]}}
            for name, kind in COMMANDS.items()
        ],
        **definitions,
    }


def proposal_schema() -> dict[str, Any]:
    """The JSON schema of one action as a client proposes it, layout commands included."""
    commands = [kind for kind in COMMANDS.values() if kind.tier is not Tier.SANDBOX]
    return {
        "anyOf": [
            {
                "type": "object",
                "description": purpose(command),
                "properties": {
                    "command": {"type": "string", "enum": [command.name]},
                    "params": self_contained(command),
                },
                "required": ["command", "params"],
            }
            for command in (*commands, *LAYOUTS.values())
        ]
    }


def self_contained(shape: type[BaseModel], *, by_alias: bool = True) -> dict[str, Any]:
    """A short schema with no references, which not every model's API can follow."""
    schema = shape.model_json_schema(by_alias=by_alias, schema_generator=_AsSent)
    definitions = schema.pop("$defs", {})
    for model in (schema, *definitions.values()):
        model.pop("title", None)
    schema.pop("description", None)

    def inline(node: Any) -> Any:
        if isinstance(node, list):
            return list(map(inline, node))
        if not isinstance(node, dict):
            return node
        target = definitions[node["$ref"].rpartition("/")[2]] if "$ref" in node else {}
        members = {**target, **node}.items()
        # Every number has these bounds, and no sensible one comes near them.
        kept = (pair for pair in members if pair[0] != "$ref" and pair[1] not in _FAR_BOUNDS)
        return {_KEYWORDS.get(key, key): inline(value) for key, value in kept}

    return dict(inline(schema))


def tables() -> str:
    """A Markdown section for each tier."""
    commands = [*COMMANDS.values(), *LAYOUTS.values()]
    return "\n\n".join(
        f"## {heading}\n\n{_table(command for command in commands if command.tier is tier)}"
        for tier, heading in _HEADINGS.items()
    )


def _table(commands: Iterable[type[Command]]) -> str:
    rows = ["| Command | Effect | Parameters |", "|---|---|---|"]
    for command in commands:
        target = ["A target"] if issubclass(command, Targeted) else []
        params = "<br>".join([*target, *map(_parameter, own_parameters(command))])
        rows.append(f"| `{command.name}` | {purpose(command)} | {params} |")
    return "\n".join(rows)


def _parameter(parameter: Parameter) -> str:
    name = f"`{parameter.name}{'' if parameter.required else '?'}`"
    value = (
        ", ".join(parameter.default) if isinstance(parameter.default, list) else parameter.default
    )
    default = "" if value is None else f", default {value}"
    return f"{name} {parameter.shape.replace('|', '/')}{default}. {parameter.description}".strip()
