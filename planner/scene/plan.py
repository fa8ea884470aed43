"""A plan as it travels to the editor: actions, and the conditions under which to stop."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self

from pydantic import (
    Field,
    SerializeAsAny,
    ValidationInfo,
    WithJsonSchema,
    field_validator,
    model_validator,
)
from rapidfuzz import process

from planner.scene.commands import COMMANDS, INTERNAL, LAYOUTS, Command, Risk
from planner.wire.shapes import Integer, Text, Wire

AtLeastOne = Annotated[Integer, Field(ge=1)]
_KNOWN = COMMANDS | LAYOUTS | INTERNAL


class Action(Wire):
    """One use of a command."""

    command: str
    params: Annotated[SerializeAsAny[Command], WithJsonSchema({"type": "object"})]
    risk: Risk = Risk.LOW

    @classmethod
    def of(cls, command: Command, risk: Risk = Risk.LOW) -> "Action":
        """The command as an action, with its own risk unless a higher one is given."""
        risk = command.risk().at_least(risk)
        return cls.model_construct(command=command.name, params=command, risk=risk)

    @field_validator("command")
    @classmethod
    def _is_known(cls, name: str) -> str:
        if name not in _KNOWN:
            nearest = process.extractOne(name[:100], [*COMMANDS, *LAYOUTS], score_cutoff=80)
            hint = f"; did you mean {nearest[0]}?" if nearest else ""
            raise ValueError(f"{name[:100]} is not a command{hint}")
        return name

    @field_validator("params", mode="wrap")
    @classmethod
    def _fits_the_command(cls, params: object, _: object, info: ValidationInfo) -> object:
        kind = _KNOWN.get(info.data.get("command") or "")
        return kind.model_validate(params) if kind else params


@dataclass(frozen=True, slots=True)
class Step:
    """An action for the editor, and how it came to be in the plan."""

    action: Action
    source: int = 0
    """The last of the request's commands that it carries out."""
    layout: Command | None = None
    """The layout that it carries out, which names the edit better than the action can."""
    reasons: tuple[str, ...] = ()
    """Why its risk is what it is."""

    @property
    def command(self) -> Command:
        return self.action.params

    def raised(self, risk: Risk, *reasons: str) -> "Step":
        action = self.action.model_copy(update={"risk": self.action.risk.at_least(risk)})
        reasons = tuple(dict.fromkeys((*self.reasons, *reasons)))
        return replace(self, action=action, reasons=reasons)

    def becoming(self, command: Command) -> "Step":
        return replace(self, action=Action.of(command, self.action.risk))


class Goal(Wire):
    id: Text = "goal_primary"
    description: Text
    priority: Literal["low", "medium", "high"] = "medium"


class Subgoal(Wire):
    id: Text
    description: Text
    depends_on: tuple[Text, ...] = ()


CheckStatus = Literal["pending", "passed", "failed", "unknown"]


class Check(Wire):
    """Its status follows from the session's progress; nothing is run to find it."""

    id: Text
    description: Text
    type: Literal["constraint", "success", "safety"]
    source: Literal["intent.constraints", "intent.successCriteria", "planner"] = "planner"
    status: CheckStatus = "pending"
    on_fail: Literal["revise_subgoals", "require_approval", "stop"] = "revise_subgoals"


class AllChecksPassed(Wire):
    type: Literal["all_checks_passed"] = "all_checks_passed"


class MaxIterations(Wire):
    type: Literal["max_iterations"] = "max_iterations"
    value: AtLeastOne


class NoProgress(Wire):
    type: Literal["no_progress"] = "no_progress"
    iterations: AtLeastOne


class RiskThreshold(Wire):
    type: Literal["risk_threshold"] = "risk_threshold"
    max_risk: Risk


class UserDenied(Wire):
    type: Literal["user_denied"] = "user_denied"


class ManualStop(Wire):
    type: Literal["manual_stop"] = "manual_stop"


StopCondition = Annotated[
    AllChecksPassed | MaxIterations | NoProgress | RiskThreshold | UserDenied | ManualStop,
    Field(discriminator="type"),
]
DEFAULT_STOPS: tuple[StopCondition, ...] = (AllChecksPassed(), MaxIterations(value=1), UserDenied())


class Tokens(Wire):
    """What a model was sent and what it wrote, over all the rounds of one request."""

    input: int = 0
    output: int = 0
    rounds: int = 0
    estimated: bool = False
    """The provider did not count them all, so Callboard did."""

    def __str__(self) -> str:
        return f"{'about ' * self.estimated}{self.input + self.output:,} tokens"


class Plan(Wire):
    summary: Text
    steps: Annotated[tuple[Text, ...], Field(min_length=1)]
    actions: tuple[Action, ...] = ()
    goal: Goal | None = None
    subgoals: tuple[Subgoal, ...] = ()
    checks: tuple[Check, ...] = ()
    stop_conditions: tuple[StopCondition, ...] = DEFAULT_STOPS
    planned_by: str = "rules"
    """The word rules, or the provider and its model."""
    notes: tuple[str, ...] = ()
    """What people should know: assumptions, warnings, limits, and why a provider failed."""
    tokens: Tokens | None = None
    """Only if a model answered, even one whose plan was not used."""

    @model_validator(mode="after")
    def _ids_fit_together(self) -> Self:
        for key, items in (("subgoals", self.subgoals), ("checks", self.checks)):
            if len({item.id for item in items}) < len(items):
                raise ValueError(f"the ids of {key} must be unique")
        ids = {subgoal.id for subgoal in self.subgoals}
        for subgoal in self.subgoals:
            if missing := set(subgoal.depends_on) - ids:
                raise ValueError(
                    f"subgoal {subgoal.id} depends on {min(missing)}, which is missing"
                )
        return self
