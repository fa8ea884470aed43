"""The planning layer: the rules plan what they understand, and a model gets the rest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from django.conf import settings

from planner.drafting import Draft, draft
from planner.grammar import Edit, NoEdit, NotUnderstood, Question, Reading
from planner.intent import Intent
from planner.providers import Choice, ProviderError
from planner.scene import wording
from planner.scene.commands import Risk
from planner.scene.level import Level
from planner.scene.plan import DEFAULT_STOPS, Action, Goal, Plan, RiskThreshold, StopCondition
from planner.scene.scene import Scene
from planner.validation import Invalid, Unrequested, validate_actions

RULES = "rules"
_SUGGESTED = "This is a suggestion: the values are Callboard's, not yours."
_NO_CHANGE = "No change."


@dataclass(frozen=True)
class Planned:
    """A plan that fits the level. The policy has not seen it yet."""

    plan: Plan
    reply: str | None = None
    """The answer in words, when there are no actions."""
    asked: bool = False
    """The reply is a question, which the next request may answer."""
    refused: bool = False
    """The reply says why a plan was thrown out. A session fails on this."""


def make_plan(
    intent: Intent, choice: Choice, cancelled: Callable[[], bool] | None = None
) -> Planned:
    planned = _by_rules(intent)
    if _wants_a_model(intent.reading) and choice.model:
        author = f"{choice.provider}/{choice.model}"
        try:
            planned = _by_model(draft(intent, choice, cancelled), intent.scene, author)
        except Unrequested as error:
            planned = replace(answer(str(error), planned_by=author), refused=True)
        except ProviderError as error:
            planned = _noting(planned, f"The rules answered, because {author} failed: {error}")
    goal = planned.plan.goal or Goal(description=wording.one_line(intent.prompt))
    return replace(planned, plan=planned.plan.model_copy(update={"goal": goal}))


def propose(
    actions: Sequence[Action], scene: Scene, *, planned_by: str, notes: Sequence[str] = ()
) -> Planned:
    """A plan from actions that are already chosen. Raises Invalid if they do not fit the scene."""
    expanded = validate_actions(actions, scene)
    if not expanded:
        return answer(wording.ALREADY_DONE, planned_by=planned_by)
    plan = Plan(
        summary=wording.summary(expanded, scene.level),
        steps=_steps(expanded, scene.level),
        actions=tuple(expanded),
        stop_conditions=_stops(expanded),
        planned_by=planned_by,
        notes=tuple(notes),
    )
    return Planned(plan)


def answer(reply: str, *, planned_by: str = RULES) -> Planned:
    """A plan that changes nothing."""
    summary = wording.one_line(reply) or _NO_CHANGE
    return Planned(Plan(summary=summary, steps=(_NO_CHANGE,), planned_by=planned_by), reply)


def with_actions(plan: Plan, actions: Sequence[Action], level: Level) -> Plan:
    """The plan with other actions, and words to match."""
    summary, steps = wording.summary(actions, level), _steps(actions, level)
    return plan.model_copy(update={"actions": tuple(actions), "summary": summary, "steps": steps})


def _steps(actions: Sequence[Action], level: Level) -> tuple[str, ...]:
    return tuple(wording.step(action.params, level) for action in actions)


def _stops(actions: Sequence[Action]) -> tuple[StopCondition, ...]:
    if any(action.risk is Risk.HIGH for action in actions):
        # Ask about the deletion first, so that a no leaves nothing half done.
        return (*DEFAULT_STOPS, RiskThreshold(max_risk=Risk.MEDIUM))
    return DEFAULT_STOPS


def _wants_a_model(reading: Reading) -> bool:
    if settings.AGENT_PLANNING_ORDER == "model-first":
        return True
    return reading.open_question if isinstance(reading, NoEdit) else type(reading) is NotUnderstood


def _by_rules(intent: Intent) -> Planned:
    reading = intent.reading
    if not isinstance(reading, Edit):
        return replace(answer(reading.reply), asked=isinstance(reading, Question))
    risk = Risk.MEDIUM if reading.suggestion else Risk.LOW
    notes = (*reading.notes, _SUGGESTED) if reading.suggestion else reading.notes
    actions = [Action.of(command, risk) for command in reading.commands]
    try:
        return propose(actions, intent.scene, planned_by=RULES, notes=notes)
    except Invalid as error:
        return answer(f"I changed nothing. {error}")


def _by_model(drafted: Draft, scene: Scene, author: str) -> Planned:
    if not drafted.plan.actions:
        return answer(drafted.reply, planned_by=author)
    plan = with_actions(drafted.plan, drafted.plan.actions, scene.level)
    has_own_stops = "stop_conditions" in plan.model_fields_set
    stops = plan.stop_conditions if has_own_stops else _stops(plan.actions)
    return Planned(plan.model_copy(update={"planned_by": author, "stop_conditions": stops}))


def _noting(planned: Planned, note: str) -> Planned:
    plan = planned.plan.model_copy(update={"notes": (*planned.plan.notes, note)})
    return replace(planned, plan=plan)
