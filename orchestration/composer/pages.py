"""The list of runs, and one run with its steps, costs, replanning and files."""

import json
from typing import Annotated
from uuid import UUID

from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe
from pydantic import Field

from orchestration.agents.errors import InvalidParameters
from orchestration.composer.catalogue import goals, registry
from orchestration.composer.catalogue.tools import Values
from orchestration.composer.runs import diagram, results, service
from orchestration.composer.wire import Composition
from planner.wire.shapes import Wire

PAGE_SIZE = 30
MAX_STEPS = 300
_MAX_OUTPUTS = 12


class _Inputs(Wire):
    prompt: Annotated[str, Field(max_length=500)] | None = None
    seed: Annotated[int, Field(ge=0, le=999_999_999)] | None = None


@require_safe
def runs(request: HttpRequest) -> HttpResponse:
    pages = Paginator(service.visible_to(request.user).select_related("owner"), PAGE_SIZE)
    context = {"page": pages.get_page(request.GET.get("page"))}
    if request.headers.get("HX-Request"):
        return render(request, "runs/_list.html", context)
    return render(request, "runs/page.html", context | {"goals": registry.all_goals()})


@require_safe
def run(request: HttpRequest, run_id: UUID) -> HttpResponse:
    found = service.find(str(run_id), request.user)
    steps = list(found.steps.all())
    plan, cost = results.plan_of(found, steps)
    context = {
        "run": found,
        "plan": plan,
        "cost": cost,
        "diagram": diagram.draw(steps[:MAX_STEPS]),
        "left_out": max(len(steps) - MAX_STEPS, 0),
        "tried": [(step, _shown(step.outputs)) for step in steps[:MAX_STEPS] if step.attempts],
        "artefacts": list(results.artefacts_of(found))[::-1],
    }
    name = "_run" if request.headers.get("HX-Request") else "run"
    return render(request, f"runs/{name}.html", context)


@require_POST
def start(request: HttpRequest) -> HttpResponse:
    given = _Inputs.model_validate({key: value for key, value in request.POST.items() if value})
    goal = request.POST.get("goal", goals.FOREST)
    asked = Composition(task_goal=goal, initial_state=given.dump())
    try:
        return redirect(service.start(asked, by=request.user))
    except InvalidParameters as error:
        raise ValidationError(str(error)) from None


@require_POST
def cancel(request: HttpRequest, run_id: UUID) -> HttpResponse:
    service.cancel(str(run_id), by=request.user)
    return HttpResponse(status=204)


@require_POST
def resume(request: HttpRequest, run_id: UUID) -> HttpResponse:
    service.resume(str(run_id), by=request.user)
    return HttpResponse(status=204)


def _shown(outputs: Values) -> list[tuple[str, str]]:
    first = list(outputs.items())[:_MAX_OUTPUTS]
    return [(name, json.dumps(value, ensure_ascii=False)) for name, value in first]
