"""A call to another MCP server's tool, whose effect Callboard cannot work out."""

from collections.abc import Iterator
from typing import Literal

from pydantic import JsonValue

from planner.scene.commands.base import Command, Effects, Risk, Tier
from planner.scene.level import Level
from planner.wire.shapes import Text

Danger = Literal["allowed", "unknown", "deletion", "script"]

_RISKS: dict[Danger, tuple[Risk, str]] = {
    "unknown": (Risk.MEDIUM, "Callboard cannot tell what this tool changes."),
    "deletion": (Risk.HIGH, "This tool deletes or overwrites something."),
    "script": (Risk.HIGH, "A script can call any tool, and those calls do not pass the gate."),
}


class ToolCall(Command):
    """Only the gateway plans and runs it."""

    name = "tool.call"
    tier = Tier.TOOL
    verb = "Call"

    tool: Text
    arguments: dict[str, JsonValue] = {}
    actors: tuple[Text, ...] = ()
    """The actors that its arguments refer to. It may change any of them."""
    danger: Danger = "unknown"

    def effects(self) -> Effects:
        return Effects(writes=self.actors, opaque=True)

    def apply(self, level: Level) -> None:
        level.resolve(self.actors)

    def risks(self) -> Iterator[tuple[Risk, str]]:
        if self.danger in _RISKS:
            yield _RISKS[self.danger]

    def sentence(self, subject: str) -> str:
        return f"Call {'.'.join(self.tool.split('.')[-2:])}"
