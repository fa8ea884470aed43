"""The tools that a model gets in the loop, and what they answer. None changes anything."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from pydantic import ValidationError

from planner.drafting import repertoire
from planner.drafting.aliases import Aliases
from planner.drafting.budget import as_json, tokens
from planner.drafting.validation import Invalid
from planner.providers.formats import BOUNDS, Call, Json, Tool, pruned
from planner.scene import lookups, problems, wording
from planner.scene.changes import Change
from planner.scene.level import CannotApply, new_actor
from planner.scene.problems import Problem
from planner.scene.reference import self_contained
from planner.scene.rehearsal import Rehearsal
from planner.scene.scene import Scene
from planner.wire.errors import explain
from planner.wire.json import BadJson, parse_json
from planner.wire.shapes import Wire
from planner.wire.tools import loosened

PREVIEW = "preview_plan"
SUBMIT = "submit_plan"

_SHOWN_CHANGES = 8
_SHOWN_VALUES = 6
_SHOWN_PROBLEMS = 6
_UNSAID = BOUNDS | {"default", "additionalProperties"}
_ACTIONS = {
    "type": "array",
    "items": {
        "type": "object",
        "properties": {"command": {"type": "string"}, "params": {"type": "object"}},
        "required": ["command", "params"],
    },
}
_REPLY = {"type": "string", "description": "With no actions: your answer, or your question."}
_PLAN_TOOLS = (
    Tool(
        PREVIEW,
        "Try a plan on a copy of the level. Gives what it would change, and the problems, such as"
        " floating or overlapping actors, that it would add.",
        {"type": "object", "properties": {"actions": _ACTIONS}, "required": ["actions"]},
    ),
    Tool(
        SUBMIT,
        "Hand in the whole plan, once. Nothing is done without this.",
        {
            "type": "object",
            "properties": {"actions": _ACTIONS, "reply": _REPLY},
            "required": ["actions"],
        },
    ),
)


@dataclass(frozen=True)
class _Lookup:
    run: Callable[[Any, Scene], Wire]
    arguments: type[Wire]
    done: str
    """How the dashboard tells of it."""


_LOOKUPS = {
    lookup.run.__name__: lookup
    for lookup in (
        _Lookup(lookups.describe_commands, lookups.CommandQuery, "Read about commands"),
        _Lookup(lookups.find_actors, lookups.ActorQuery, "Looked for actors"),
        _Lookup(lookups.find_assets, lookups.AssetQuery, "Looked for assets"),
        _Lookup(lookups.measure, lookups.MeasureQuery, "Measured"),
        _Lookup(lookups.check_level, lookups.CheckQuery, "Checked for problems"),
    )
}


def tools(scene: Scene) -> list[Tool]:
    further = ", ".join(command.name for command in repertoire.further(scene))

    def tool(name: str, lookup: _Lookup) -> Tool:
        description = " ".join((inspect.getdoc(lookup.run) or "").split())
        if lookup.run is lookups.describe_commands:  # the prompt has the usual ones
            description = f"Give commands' parameters, with an example. There are also: {further}."
        return Tool(name, description, _schema(name))

    return [*(tool(*each) for each in _LOOKUPS.items()), *_PLAN_TOOLS]


@cache
def _schema(name: str) -> Json:
    return pruned(self_contained(_LOOKUPS[name].arguments), drop=_UNSAID)


def look(call: Call, scene: Scene, aliases: Aliases, allowance: int) -> tuple[str, Json]:
    """The step in words, and its result. A list is cut to `allowance` tokens. Raises Invalid."""
    if not (lookup := _LOOKUPS.get(call.name)):
        raise Invalid(f"There is no such tool. Use {', '.join([*_LOOKUPS, PREVIEW, SUBMIT])}.")
    try:
        given = loosened(parse_json(call.arguments.encode(), if_blank={}), _schema(call.name))
        query = lookup.arguments.model_validate(aliases.restored(given))
        result = lookup.run(query, scene)
        while isinstance(result, lookups.Found) and result.count > 1:
            if (cost := tokens(aliases.shortened(as_json(result.dump())))) <= allowance:
                break
            fewer = max(1, min(result.count - 1, result.count * allowance // cost))
            result = lookup.run(query.model_copy(update={"limit": fewer}), scene)
    except BadJson as error:
        raise Invalid(f"The text of its arguments {error}.") from None
    except ValidationError as error:
        raise Invalid(f"{explain(error)}.") from None
    except CannotApply as error:
        raise Invalid(str(error)) from None
    total = getattr(result, "total", None)
    found = "" if total is None else f": {total:,} found"
    about = f" ({wording.one_line(_in_words(given), 120)})" if given else ""
    return f"{lookup.done}{about}{found}.", result.dump()


def _in_words(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{key} {_in_words(item)}" for key, item in value.items())
    return ", ".join(map(_in_words, value)) if isinstance(value, list) else str(value)


def preview(rehearsal: Rehearsal, added: Sequence[Problem]) -> Json:
    steps, after = rehearsal.steps, rehearsal.level
    changes = after.changes_from(rehearsal.scene.level)
    numbers = {name: number for number, name in enumerate(after.created, 1)}

    def name(change: Change) -> str:
        """A new actor's name is only a guess at the one that the editor will give it."""
        actor = change.actor
        return new_actor(numbers[actor.name]) if actor.name in numbers else actor.name

    return {
        "summary": wording.summary(steps, rehearsal.named) if steps else wording.ALREADY_DONE,
        "actorsChanged": len(changes),
        "firstChanges": [
            {"name": name(each), **_values(each)} for each in changes[:_SHOWN_CHANGES]
        ],
        "problemsAdded": {kind.value: count for kind, count in problems.counts(added).items()},
        "firstProblems": [wording.one_line(str(each)) for each in added[:_SHOWN_PROBLEMS]],
    }


def _values(change: Change) -> Json:
    label = {"label": wording.one_line(change.actor.title)}
    if change.after is None:
        return label | {"deleted": True}
    rows = change.differences()[:_SHOWN_VALUES]
    return label | {row.field: wording.one_line(row.after or "") for row in rows}
