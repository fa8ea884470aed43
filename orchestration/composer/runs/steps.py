"""One step of a run: what a tool is given, what its reply means, and the state that follows."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from orchestration.composer.catalogue.goals import facts_of
from orchestration.composer.catalogue.tools import Tool, Values

ATTEMPTS = 3  # of one step, before the run plans around its tool

_FAILED = ("failed", "failure", "error")
_ABOUT_THE_CALL = ("status", "tool_id", "result_summary")


class ToolFailed(Exception):
    """The tool answered, but not with success."""


@dataclass(frozen=True)
class State:
    """Facts are kept apart from values, since a provided fact may have the value 0 or []."""

    values: Values
    facts: frozenset[str]

    @classmethod
    def initial(cls, values: Mapping[str, object]) -> "State":
        return cls(dict(values), facts_of(values))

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
        provided = {name: kept.get(name) or True for name in tool.provided}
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
