"""What a request asks for, as facts that must come to hold."""

import copy
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, process, utils

from orchestration.agents.errors import InvalidParameters
from orchestration.composer.catalogue.tools import Tool

_NEAREST = 5
_LONGEST_SHOWN = 200


@dataclass(frozen=True)
class Goal:
    """`stages` are capabilities to use in that order, whatever else their tools declare."""

    facts: tuple[str, ...]
    stages: tuple[str, ...] = ()

    def fit(self, tools: Collection[Tool]) -> list[Tool]:
        """The tools as this goal sees them. Search and run with these."""
        return [self._fit(tool) for tool in tools]

    def _fit(self, tool: Tool) -> Tool:
        offered = {*tool.capabilities, *tool.provided}
        served = [stage for stage in self.stages if stage in offered]
        if not served:
            return tool
        fitted = copy.copy(tool)  # keeps a subclass, and its `execute`
        fitted.provides = list(dict.fromkeys([*tool.provided, *served]))
        # A tool that states no conditions of its own follows the stage before it.
        if not tool.requires and (place := self.stages.index(served[0])):
            fitted.requires = [self.stages[place - 1]]
        return fitted


FOREST = "generate_detailed_forest_texture"
_FOREST_STAGES = ("concept_generation", "generate_texture", "enhance_detail")
BUILT_IN: Mapping[str, Goal] = {FOREST: Goal(_FOREST_STAGES, _FOREST_STAGES)}


class UnknownGoal(InvalidParameters):
    def __init__(self, name: str, known: Collection[str]) -> None:
        name = name[:_LONGEST_SHOWN]
        matches = process.extract(
            name, sorted(known), scorer=fuzz.WRatio, processor=utils.default_process, limit=_NEAREST
        )
        self.nearest = [match[0] for match in matches]
        super().__init__(
            f"unknown goal {name!r}; the nearest known goals are {', '.join(self.nearest)}"
        )


def facts_of(state: Mapping[str, object]) -> frozenset[str]:
    return frozenset(key for key, value in state.items() if value)


def resolve(
    task_goal: str,
    tools: Collection[Tool],
    *,
    explicit: Sequence[str] | None = None,
    stored: Mapping[str, Sequence[str]] | None = None,
    facts: Collection[str] = (),
) -> Goal:
    """The explicit facts, else a stored or built-in goal, else a fact or capability so named."""
    if explicit is not None:
        return Goal(tuple(dict.fromkeys(explicit)))
    capabilities = {name for tool in tools for name in tool.capabilities}
    provided = {name for tool in tools for name in tool.provided}
    required = {name for tool in tools for name in tool.requires}
    known = {  # later entries win
        **{name: Goal((name,)) for name in (*required, *facts, *provided)},
        **{name: Goal((name,), (name,)) for name in capabilities - provided},
        **BUILT_IN,
        **{name: Goal(tuple(wanted)) for name, wanted in (stored or {}).items()},
    }
    if task_goal in known:
        return known[task_goal]
    alike = [name for name in known if _plain(name) == _plain(task_goal)]
    if len(alike) == 1:
        return known[alike[0]]
    raise UnknownGoal(task_goal, known)


def _plain(name: str) -> str:
    return "_".join(name.casefold().split())
