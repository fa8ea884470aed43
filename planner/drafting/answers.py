"""Reads a model's answer. It forgives a slip that has one meaning, and refuses any other."""

import contextlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from planner.drafting.aliases import Aliases
from planner.drafting.validation import Invalid
from planner.providers import redact
from planner.scene.commands import COMMANDS, LAYOUTS
from planner.scene.parameters import Parameter, parameters
from planner.scene.plan import Plan
from planner.scene.vectors import ANGLES, AXES
from planner.wire.errors import explain
from planner.wire.json import UNSTORABLE, BadJson, parse_json

_MAX_LENGTH = 200_000
_MAX_ACTIONS = 200
_MAX_STARTS = 50
_KEPT = ("goal", "subgoals", "checks", "stopConditions")
_ANSWER_KEYS = {"actions", "reply", "plan", "assistantText", "summary"}
_NEVER_TEXT = {"actions", "params", "where"}
_VECTOR_KEYS = {"vec": AXES, "rot": ANGLES}
_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")


@dataclass(frozen=True)
class Answer:
    plan: Plan
    """Its summary and steps are placeholders: those are computed from the actions."""
    reply: str


def storable(text: str) -> str:
    return redact(UNSTORABLE.sub("", text))


def read_answer(
    text: str, *, words_suffice: bool = False, aliases: Aliases | None = None
) -> Answer:
    """Our own answer shape, or a whole plan as it travels to an editor. Raises Invalid."""
    if len(text) > _MAX_LENGTH:
        raise Invalid(f"The answer is longer than {_MAX_LENGTH:,} characters.")
    found = set(_json_objects(text))
    if not found and words_suffice and '"actions"' not in text and '"reply"' not in text:
        return _answer({"reply": storable(text)})
    if not found:
        raise Invalid('The answer holds no complete JSON object with "actions" and "reply".')
    if len(found) > 1:
        raise Invalid("The answer holds more than one plan.")
    try:
        # Written anew, so that an escape cannot hide a key from `redact`.
        data: Any = parse_json(redact(found.pop()).encode())
    except BadJson as error:
        raise Invalid(f"The answer {error}.") from None
    data = _unquoted(data)
    return _answer(_without_nulls(aliases.restored(data) if aliases else data))


def _json_objects(text: str) -> Iterator[str]:
    """Each answer that stands in the text, among fences and prose."""
    decoder, position = json.JSONDecoder(strict=False), 0
    for _ in range(_MAX_STARTS):
        if (start := text.find("{", position)) < 0:
            return
        try:
            value, position = decoder.raw_decode(text, start)
            if _ANSWER_KEYS & value.keys():
                yield json.dumps(value)
        except json.JSONDecodeError as error:
            position = max(error.pos, start + 1)
        except (ValueError, RecursionError):
            raise Invalid("The answer is nested too deep, or has too long a number.") from None


def _unquoted(value: Any, key: str = "") -> Any:
    """Calling a tool, models often write a list or an object as JSON inside a string."""
    if isinstance(value, str) and key in _NEVER_TEXT:
        with contextlib.suppress(BadJson):
            value = parse_json(redact(value).encode())
    if isinstance(value, dict):
        return {name: _unquoted(item, name) for name, item in value.items()}
    return [*map(_unquoted, value)] if isinstance(value, list) else value


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if not _is_null(item)}
    return [_without_nulls(item) for item in value] if isinstance(value, list) else value


def _is_null(value: Any) -> bool:
    """An object of nulls says nothing either. As a selector, it would mean every actor."""
    return value is None or (
        isinstance(value, dict) and bool(value) and all(item is None for item in value.values())
    )


def _answer(data: dict[str, Any]) -> Answer:
    if isinstance(data.get("plan"), dict):
        data = data | data["plan"]
    actions = data.get("actions", [])
    if not isinstance(actions, list) or len(actions) > _MAX_ACTIONS:
        raise Invalid(f"actions must be a list of at most {_MAX_ACTIONS}.")
    words = (data.get(key) for key in ("reply", "assistantText", "summary"))
    reply = next((text.strip() for text in words if isinstance(text, str) and text.strip()), "")
    if not actions and not reply:
        raise Invalid("The answer has neither actions nor a reply.")
    fields = {key: data[key] for key in _KEPT if data.get(key)}
    fields |= {"summary": "Draft.", "steps": ["Draft."], "actions": [*map(_action, actions)]}
    try:
        return Answer(plan=Plan.model_validate(fields), reply=reply)
    except ValidationError as error:
        raise Invalid(f"{explain(error)}.") from None


def _action(action: Any) -> Any:
    if not isinstance(action, dict) or not isinstance(action.get("params"), dict):
        return action
    name = str(action.get("command"))
    command = COMMANDS.get(name) or LAYOUTS.get(name)
    known = {parameter.name: parameter for parameter in parameters(command)} if command else {}
    params = {
        key: _value(value, known[key]) if key in known else value
        for key, value in action["params"].items()
    }
    if dict.fromkeys(AXES, 0) in (params.get("scale"), params.get("factor")):
        raise Invalid("A scale of zero would make the actor vanish; send null to leave it alone.")
    return action | {"params": params}


def _value(value: Any, parameter: Parameter) -> Any:
    match parameter.kind:
        case "vec" | "rot":
            return _vector(value, parameter)
        case "number" | "integer":
            return _number(value)
        case "boolean" if isinstance(value, str):
            return {"true": True, "false": False}.get(value.lower(), value)
        case "array" if isinstance(value, str) and not value.startswith("["):
            return [value]
    return value


def _number(value: Any) -> Any:
    return float(value) if isinstance(value, str) and _NUMBER.fullmatch(value.strip()) else value


def _vector(value: Any, parameter: Parameter) -> Any:
    keys = _VECTOR_KEYS[parameter.kind]
    if isinstance(value, str):
        value = _split(value)
    if isinstance(value, list):
        if len(value) != len(keys):
            raise Invalid(f"{parameter.name} must be three numbers: {', '.join(keys)}.")
        value = dict(zip(keys, value, strict=True))
    if not isinstance(value, dict):
        return value
    # Only in a difference does a missing coordinate surely mean zero.
    is_difference = parameter.name.startswith("delta") or parameter.name == "offset"
    zeros = dict.fromkeys(keys, 0) if is_difference and value else {}
    return zeros | {key.lower(): _number(number) for key, number in value.items()}


def _split(text: str) -> list[str] | dict[str, str]:
    """Such as "[0, 0, 50]", "(X=0,Y=0,Z=50)" or an object written as a string."""
    bare = re.sub(r" ?[:=] ?", "=", " ".join(re.sub(r"[][(){}\"']", "", text).split()))
    parts = re.split(r" ?, ?| ", bare)
    pairs = dict(part.split("=", 1) for part in parts if "=" in part)
    return pairs if len(pairs) == len(parts) else parts
