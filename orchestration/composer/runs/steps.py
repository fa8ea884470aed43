"""One step of a run: what a tool is given, what its reply means, and the state that follows."""

import copy
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from orchestration.composer.catalogue.tools import Artefact, Tool, Values

ATTEMPTS = 3  # of one step, before the run plans around its tool

_FAILED = ("failed", "failure", "error")
_ABOUT_THE_CALL = ("status", "tool_id", "result_summary")
_TYPES: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(("string", "str", "text"), (str, Artefact)),
    **dict.fromkeys(("number", "float", "integer", "int"), (int, float)),
    **dict.fromkeys(("boolean", "bool"), (bool,)),
    **dict.fromkeys(("array", "list"), (list, tuple)),
    **dict.fromkeys(("object", "dict"), (Mapping,)),
}


class ToolFailed(Exception):
    """The tool answered, but not with success."""


@dataclass(frozen=True)
class State:
    """Facts are kept apart from values, since a provided fact may have the value 0 or []."""

    values: Values
    facts: frozenset[str]

    def inputs(self, tool: Tool) -> Values:
        """The values that the tool names, or all of them if it names none.

        `source_x` falls back on `x`: one tool's `asset_id` is the next one's `source_asset_id`.
        """
        known = {f"source_{name}": value for name, value in self.values.items()} | self.values
        if not tool.parameters and not tool.requires:
            return dict(self.values)
        return {name: known[name] for name in tool.parameters if name in known} | {
            name: self.values[name] for name in tool.requires if name in self.values
        }

    def after(self, tool: Tool, outputs: Mapping[str, object]) -> "State":
        """Facts change as the tool declared, so the rest of the plan stays valid."""
        kept = {name: value for name, value in self.values.items() if name not in tool.removes}
        provided = {name: True for name in tool.provided if not _is_value(kept.get(name))}
        facts = self.facts.difference(tool.removes).union(tool.provided)
        return State(kept | provided | dict(outputs), facts)


def outputs_of(reply: object) -> Values:
    """The values in a tool's reply: its `outputs` if it has them, else the reply itself."""
    if reply is None:
        return {}
    if not isinstance(reply, Mapping):
        raise ToolFailed(f"the reply must be an object, not {type(reply).__name__}")
    if str(reply.get("status")).lower() in _FAILED:
        cause = reply.get("error") or reply.get("message") or "the tool reported a failure"
        raise ToolFailed(str(cause.get("message", cause) if isinstance(cause, Mapping) else cause))
    if isinstance(reply.get("outputs"), Mapping):
        return dict(reply["outputs"])
    return {name: value for name, value in reply.items() if name not in _ABOUT_THE_CALL}


def promising(plan: Sequence[Tool], tools: Collection[Tool]) -> list[Tool]:
    """The plan, with `outputs` for each provided fact that some tool takes as a value.

    A later step's parameter says which type it must be.
    """
    taken: Values = {
        name: "any"
        for tool in tools
        for name, kind in tool.parameters.items()
        if name in tool.requires and _TYPES.get(_type_name(kind)) != (bool,)
    }
    promised = []
    for tool in reversed(plan):
        promised.append(copy.copy(tool))
        needed = {name: taken[name] for name in tool.provided if name in taken}
        promised[-1].outputs = needed | dict(tool.outputs)
        taken |= {n: k for n, k in tool.parameters.items() if _TYPES.get(_type_name(k)) != (bool,)}
    return promised[::-1]


def check_promises(tool: Tool, state: State, outputs: Mapping[str, object]) -> None:
    """Raises `ToolFailed`, so that the tool is blamed and not the next one."""
    for name, kind in tool.outputs.items():
        handed_on = name not in tool.removes and (name in tool.requires or name in tool.parameters)
        value = outputs.get(name, state.values.get(name) if handed_on else None)
        wanted = _type_name(kind)
        promise = f"It promised {name}" + (f" ({wanted})" if wanted in _TYPES else "")
        if value is None:
            raise ToolFailed(f"{promise}, and did not return it.")
        if (types := _TYPES.get(wanted)) and not (
            isinstance(value, types) and isinstance(value, bool) == (bool in types)
        ):
            raise ToolFailed(f"{promise}, and returned {repr(value)[:80]}.")


def free_to_start(unfinished: Sequence[Tool], state: State) -> list[int]:
    """The places of the steps that depend on no unfinished step before them."""
    declared = {*state.values, *(name for tool in unfinished for name in tool.provided)}
    read, written, free = set[str](), set[str](), []
    for place, tool in enumerate(unfinished):
        spellings = [{name, name.removeprefix("source_")} for name in tool.parameters]
        reads, writes = set(tool.requires).union(*spellings), {*tool.provided, *tool.removes}
        # Any earlier tool may return an input that none has declared.
        awaits_input = place > 0 and any(declared.isdisjoint(names) for names in spellings)
        if not (awaits_input or reads & written or writes & read or writes & written):
            free.append(place)
        read |= reads
        written |= writes
    return free


def _type_name(kind: object) -> str:
    """A type is a word, or a JSON Schema that has one."""
    return str(kind.get("type") if isinstance(kind, Mapping) else kind).strip().lower()


def _is_value(value: object) -> bool:
    return value is not None and value is not False


def usable(tools: Collection[Tool], failed: Collection[str]) -> list[Tool]:
    """What a new plan may use. A tool that failed all its attempts is out for the whole run."""
    return [tool for tool in tools if tool.tool_id not in failed]


def entry(tool: Tool, outputs: Mapping[str, object]) -> Values:
    """A finished step, as the result lists it."""
    made = ", ".join(outputs or tool.provided)
    return {
        "status": "success",
        "tool_id": tool.tool_id,
        "result_summary": f"{tool.name} gave {made}." if made else f"{tool.name} ran.",
        "outputs": dict(outputs),
        "cost": tool.cost,
    }


def failed_entry(tool: Tool, cause: str) -> Values:
    return {
        "status": "failed",
        "tool_id": tool.tool_id,
        "result_summary": f"{tool.name} failed: {cause}",
        "error": cause,
    }
