"""A tool: what it needs, what it gives, what it uses up and what it costs."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from orchestration.agents.errors import InvalidParameters

MAX_COST = 1e12

Values = dict[str, Any]


@dataclass(frozen=True)
class Artefact:
    """A file that a tool made."""

    name: str
    media_type: str
    data: bytes = field(repr=False)


@dataclass
class Tool:
    """It can run when all of `requires` hold, and leaves `(facts - removes) | provides`."""

    tool_id: str
    name: str = ""
    capabilities: Sequence[str] = ()
    parameters: Mapping[str, Any] = field(default_factory=dict)
    requires: Sequence[str] = ()
    provides: Sequence[str] | None = None
    removes: Sequence[str] = ()
    cost: float = 1
    _: KW_ONLY
    outputs: Mapping[str, Any] = field(default_factory=dict)
    """The values that it promises, name to type. Each is also a fact that it provides."""
    run: Callable[[Values], Values | Awaitable[Values]] | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.tool_id, str) or not self.tool_id.strip():
            raise InvalidParameters("tool_id must be text, and not empty")
        self.name = self.name or self.tool_id
        self.capabilities = self._names("capabilities", self.capabilities)
        self.requires = self._names("requires", self.requires)
        self.removes = self._names("removes", self.removes)
        for key in ("parameters", "outputs"):
            if not isinstance(getattr(self, key), Mapping):
                raise self._invalid(f"{key} must be an object")
        provides = self._names("provides", self.provided)
        self.provides = self._names("outputs", [*provides, *self.outputs])
        if isinstance(self.cost, bool) or not isinstance(self.cost, int | float):
            raise self._invalid("cost must be a number")
        if self.cost < 0:
            raise self._invalid("cost must not be negative")
        if not self.cost <= MAX_COST:  # NaN fails this too
            raise self._invalid(f"cost must be a number of at most {MAX_COST:,.0f}")

    @property
    def provided(self) -> Sequence[str]:
        """`provides`, with its default applied."""
        return self.capabilities if self.provides is None else self.provides

    async def execute(
        self, execution_params: Values, agent_context: Values | None = None
    ) -> Values:
        """Call `run`. A tool with neither that nor an override does nothing, and says so."""
        if self.run is None:
            return {
                "status": "success_mock",
                "tool_id": self.tool_id,
                "result_summary": f"{self.name} has no code to run, so it was only simulated.",
            }
        outputs = await asyncio.to_thread(self.run, execution_params)
        return await outputs if inspect.isawaitable(outputs) else outputs

    def _names(self, key: str, names: object) -> list[str]:
        if isinstance(names, str | Mapping) or not isinstance(names, Collection):
            raise self._invalid(f"{key} must be a list")
        if not all(isinstance(name, str) and name.strip() for name in names):
            raise self._invalid(f"each of {key} must be text, and not empty")
        return list(dict.fromkeys(names))

    def _invalid(self, problem: str) -> InvalidParameters:
        return InvalidParameters(f"tool {self.tool_id[:80]!r}: {problem}")


def by_id(tools: Collection[Tool]) -> dict[str, Tool]:
    indexed: dict[str, Tool] = {}
    for tool in tools:
        if tool.tool_id in indexed:
            raise InvalidParameters(f"duplicate tool_id {tool.tool_id[:80]!r}")
        indexed[tool.tool_id] = tool
    return indexed
