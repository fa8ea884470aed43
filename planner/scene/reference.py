"""The reference of the commands: JSON schemas, what models are told, and the manual's tables."""

import json
import math
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema
from pydantic_core import core_schema

from planner.scene.commands import COMMANDS, LAYOUTS, Command, Risk, Targeted
from planner.scene.parameters import TARGET_KEYS, Parameter, own_parameters, parameters, purpose
from planner.scene.properties import PROPERTIES, Property
from planner.scene.selectors import Selector
from planner.scene.vectors import ANGLES, AXES, show

_SELECTOR_EXAMPLE = (
    '{"kind":"crate","near":{"of":"Bench","within":500},"not":{"tag":"Keep"},"orderBy":"distance"}'
)
GUIDE = (
    'An action is {"command": NAME, "params": {...}}. TARGET is actorNames (names or labels) or'
    f" where, a selector such as {_SELECTOR_EXAMPLE}; {{}} is every actor. Actions run in order,"
    ' and later ones can name what earlier ones add, by label or as "new:1". A point is [x, y], on'
    " the floor, or [x, y, z]. Centimetres and degrees; north is +X, east +Y, and yaw runs"
    " clockwise from north. Layout commands do the arithmetic, so prefer them. Send names for a"
    ' command\'s other parameters, or "selector" or "properties".'
)
_TARGET = {
    "actorNames": {"type": "array", "items": {"type": "string"}},
    "where": {"type": "object", "description": "Instead of actorNames: a selector."},
}
_MOST_OPTIONS = 4
_LARGEST_BOUND = 500
_KEYWORDS = {"ge": "minimum", "le": "maximum"}  # as in `Wire`, for shapes that are not one
_BOUNDS = {"maxLength", "maxItems", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"}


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
    """One action as a client proposes it. Clients drop what is in a long schema, so it is bare."""
    return {
        "type": "object",
        "properties": {
            "command": {"type": "string", "enum": [*offered()]},
            "params": {"type": "object", "description": "See describe_commands."},
        },
        "required": ["command", "params"],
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
        members = ((_KEYWORDS.get(key, key), value) for key, value in {**target, **node}.items())
        kept = {key: inline(value) for key, value in members if _is_worth_saying(key, value)}
        if isinstance(text := kept.get("description"), str):
            kept["description"] = " ".join(text.split())
        return kept

    return dict(inline(schema))


def _is_worth_saying(keyword: str, value: object) -> bool:
    """llama.cpp writes a bound out as that many rules, and gives up at 2,000. They still hold."""
    if keyword in _BOUNDS and isinstance(value, int | float):
        return abs(value) <= _LARGEST_BOUND and keyword != "maxLength"
    return keyword != "$ref"


@cache
def _examples() -> dict[str, dict[str, dict[str, Any]]]:
    return tomllib.loads(files("planner.scene").joinpath("examples.toml").read_text("utf-8"))


def families() -> dict[str, list[type[Command]]]:
    """The commands that models and clients may use."""
    known = COMMANDS | LAYOUTS
    return {family: [known[name] for name in names] for family, names in _examples().items()}


def offered() -> dict[str, type[Command]]:
    return {command.name: command for family in families().values() for command in family}


def example(name: str) -> dict[str, Any]:
    """An action that runs on the sample level."""
    (params,) = (family[name] for family in _examples().values() if name in family)
    return {"command": name, "params": params}


def signature(command: type[Command]) -> str:
    """One line: the name, what is required, and the first sentence of its purpose."""
    own = own_parameters(command)
    listed = (p for p in own if p.required or len(own) <= _MOST_OPTIONS)
    words = [f"{p.name}{'' if p.required else '?'}" for p in listed]
    words = ["TARGET"] * issubclass(command, Targeted) + words + ["..."] * (len(words) < len(own))
    return f"{command.name}({', '.join(words)}) {purpose(command).partition('. ')[0].rstrip('.')}"


def described(name: str) -> dict[str, Any]:
    command = offered()[name]
    schema = self_contained(command)
    if issubclass(command, Targeted):
        own = {k: v for k, v in schema["properties"].items() if k not in TARGET_KEYS}
        schema["properties"] = _TARGET | own
    return {
        "command": name,
        "purpose": purpose(command),
        "schema": _with_listed_points(schema),
        "example": example(name),
    }


def _with_listed_points(node: Any) -> Any:
    """A point may be a list, which is shorter both to describe and to write."""
    if not isinstance(node, dict):
        return node
    keys = tuple(node.get("properties", ()))
    if keys not in (AXES, ANGLES):
        return {key: _with_listed_points(value) for key, value in node.items()}
    names = (key if key in node.get("required", ()) else f"{key}?" for key in keys)
    if not node.get("required"):
        return node
    description = f"[{', '.join(names)}]. {node.get('description', '')}".strip()
    return {"type": "array", "items": {"type": "number"}, "description": description}


def selector_keys() -> dict[str, str]:
    """Each key of a selector, with the form of its value and what it matches."""
    return {key.name: f"{key.shape}. {key.description}".strip() for key in parameters(Selector)} | {
        "example": _SELECTOR_EXAMPLE
    }


def property_rows() -> dict[str, str]:
    return {row.name: f"{_values(row)}; on {_classes(row)}" for row in PROPERTIES.values()}


def _values(row: Property) -> str:
    if isinstance(row.default, bool):
        return "true or false"
    if isinstance(row.default, str):
        return ", ".join(row.choices) or "#RRGGBB"
    low, high = row.bounds
    return f"{show(low)} or more" if math.isinf(high) else f"{show(low)} to {show(high)}"


def _classes(row: Property) -> str:
    return ", ".join(sorted(row.classes))


def tables() -> str:
    """The manual's sections on selectors, on properties, and on each family of commands."""
    keys = (f"| `{p.name}` | {_shape(p)} | {p.description} |" for p in parameters(Selector))
    rows = (
        f"| `{row.name}` | {_values(row)} | {_classes(row)} | {row.risk} |"
        for row in PROPERTIES.values()
    )
    sections = {
        "Selector keys": "\n".join(("| Key | Value | Meaning |", "|---|---|---|", *keys)),
        "Property names": "\n".join(
            ("| Property | Values | Classes | Risk |", "|---|---|---|---|", *rows)
        ),
        **{family: _table(commands) for family, commands in families().items()},
    }
    return "\n\n".join(f"## {heading}\n\n{table}" for heading, table in sections.items())


def _table(commands: Iterable[type[Command]]) -> str:
    rows = ["| Command | Effect, and an example's `params` | Parameters |", "|---|---|---|"]
    for command in commands:
        target = ["A target"] if issubclass(command, Targeted) else []
        params = "<br>".join([*target, *map(_parameter, own_parameters(command))])
        shown = json.dumps(example(command.name)["params"])
        name = f"`{command.name}`<br>{command.tier.capitalize()}"
        rows.append(f"| {name} | {purpose(command)}<br>`{shown}` | {params} |")
    return "\n".join(rows)


def _shape(parameter: Parameter) -> str:
    return parameter.shape.replace("|", "/")


def _parameter(parameter: Parameter) -> str:
    name = f"`{parameter.name}{'' if parameter.required else '?'}`"
    value = parameter.default
    value = ", ".join(value) or None if isinstance(value, list) else value
    default = "" if value is None else f", default {show(value) if type(value) is float else value}"
    return f"{name} {_shape(parameter)}{default}. {parameter.description}".strip()
