"""`callboard plan`: the planner and the policy, with no server and no database."""

import json
import sys
from collections.abc import Mapping

from django.conf import settings
from pydantic import ValidationError

from config.celery import app as celery
from planner import planning
from planner.intent import TaskRequest, read_intent
from planner.providers import choose
from planner.providers.names import RULES_ONLY
from planner.wire.errors import explain
from sessions_app.gate.review import review
from sessions_app.gate.wire import PlanAnswer


def print_plan(request: Mapping[str, object], *, as_json: bool) -> None:
    try:
        task = TaskRequest.model_validate(request)
    except ValidationError as error:
        sys.exit(f"callboard: {explain(error)}")
    celery.conf.update(CELERY_TASK_ALWAYS_EAGER=True)  # there are no workers to call a provider
    intent = read_intent(task)
    choice = choose(task.provider or settings.AGENT_PROVIDER, task.model or RULES_ONLY)
    planned = planning.make_plan(intent, choice)
    reviewed = review(planned, intent.scene, editor=None, can_wait=False)
    if as_json:
        answer = PlanAnswer(plan=reviewed.plan, assistant_text=reviewed.assistant_text)
        print(json.dumps({"ok": True, **answer.dump()}, indent=2))
    else:
        print(_for_people(reviewed))


def _for_people(reviewed: planning.Proposal) -> str:
    plan = reviewed.plan
    lines = [reviewed.reply or plan.summary]
    for number, (action, step) in enumerate(zip(plan.actions, plan.steps, strict=False), 1):
        lines.append(f"  {number}. {step} [{action.command}, {action.risk} risk]")
    lines += [f"Note: {note}" for note in plan.notes]
    return "\n".join([*lines, f"Planned by {plan.planned_by}."])
