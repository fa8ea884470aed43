"""The published reference of the commands: a JSON schema and the tables of the manual."""

from collections.abc import Iterable
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema
from pydantic_core import core_schema

from planner.scene.commands import COMMANDS, Command, Risk, Targeted, Tier
from planner.scene.layout import LAYOUTS
from planner.scene.parameters import Parameter, own_parameters, purpose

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
