"""What a request asks for, as facts that must come to hold."""

import copy
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, process, utils

from orchestration.agents.errors import InvalidParameters
from orchestration.composer.catalogue.descriptions import described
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


def facts_of(
    state: Mapping[str, object], goal: Collection[str] = (), tools: Collection[Tool] = ()
) -> frozenset[str]:
    """An empty value, such as 0, can feed a tool but does not meet the goal.

    `false` says that a fact does not hold, unless it is some tool's input and none provides it.
    """
    inputs = {name for tool in tools for name in tool.parameters}
    inputs.difference_update(name for tool in tools for name in tool.provided)
    return frozenset(
        key
        for key, value in state.items()
        if value
        or (value is not None and key not in goal and (value is not False or key in inputs))
    )


def resolve(
    task_goal: str,
    tools: Collection[Tool],
    *,
    explicit: Sequence[str] | None = None,
    stored: Mapping[str, Sequence[str]] | None = None,
    facts: Collection[str] = (),
) -> Goal:
    """The explicit facts, else a stored or built-in goal, else a fact or capability so named.

    Failing those, a sentence means the goals that it describes.
    """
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
    reachable = {*capabilities, *provided, *BUILT_IN, *(stored or ())}
    names = {name: goal for name, goal in known.items() if name in reachable}
    if len(task_goal.split()) > 1 and (goal := _described(task_goal, names, tools)):
        return goal
    raise UnknownGoal(task_goal, known)


def _described(sentence: str, goals: Mapping[str, Goal], tools: Collection[Tool]) -> Goal | None:
    named = [*goals.items(), *((t.name, Goal(tuple(t.provided))) for t in tools if t.provided)]
    parts = []
    for meanings in described(sentence, named):
        facts = {fact for meaning in meanings for fact in meaning.facts}
        one_job = any(facts <= {*tool.capabilities, *tool.provided} for tool in tools)
        if len(set(meanings)) > 1 and not one_job:
            return None
        parts.append(min(meanings, key=lambda meaning: (len(meaning.stages), meaning.facts)))
    wanted = tuple(dict.fromkeys(fact for part in parts for fact in part.facts))
    stages = tuple(dict.fromkeys(stage for part in parts for stage in part.stages))
    return Goal(wanted, stages) if parts else None


def _plain(name: str) -> str:
    return "_".join(name.casefold().split())
