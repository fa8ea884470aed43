from collections.abc import Mapping
from typing import Annotated
from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from orchestration.composer.catalogue import registry
from orchestration.composer.runs import results, service
from orchestration.composer.wire import (
    GoalAnswer,
    GoalDefinition,
    GoalList,
    RunAnswer,
    RunList,
    StoredToolAnswer,
    ToolDefinition,
    ToolList,
)
from planner.wire.paging import Offset, clamped, in_query, page_of
from planner.wire.shapes import Wire


class PageQuery(Wire):
    limit: Annotated[int, clamped(1, 200, default=100)] = 100
    offset: Offset = 0


_PAGED = in_query(PageQuery)


@extend_schema(methods=["GET"], operation_id="tools_list", parameters=_PAGED, responses=ToolList)
@extend_schema(methods=["POST"], request=ToolDefinition, responses=StoredToolAnswer)
@api_view(["GET", "POST"])
def tools(request: Request) -> Response:
    """List the tools, or add one."""
    if request.method == "POST":
        new = ToolDefinition.model_validate(request.data)
        return Response(
            StoredToolAnswer(tool=registry.save_tool(new, by=request.user, replace=False))
        )
    query = PageQuery.model_validate(request.query_params.dict())
    shown, more = page_of(registry.AllTools(), query, registry.definition_of)
    return Response(ToolList(count=len(shown), tools=shown, has_more=more))


@extend_schema(methods=["GET", "DELETE"], responses=StoredToolAnswer)
@extend_schema(methods=["PUT"], request=ToolDefinition, responses=StoredToolAnswer)
@api_view(["GET", "PUT", "DELETE"])
def tool(request: Request, tool_id: str) -> Response:
    """Read, store or delete a tool."""
    if request.method == "PUT":
        new = ToolDefinition.model_validate(_named(request.data, tool_id, "tool_id", "toolId"))
        return Response(
            StoredToolAnswer(tool=registry.save_tool(new, by=request.user, replace=True))
        )
    found = registry.find_tool(tool_id)
    if request.method == "DELETE":
        registry.delete_tool(tool_id, by=request.user)
    return Response(StoredToolAnswer(tool=found))


@extend_schema(methods=["GET"], operation_id="goals_list", parameters=_PAGED, responses=GoalList)
@extend_schema(methods=["POST"], request=GoalDefinition, responses=GoalAnswer)
@api_view(["GET", "POST"])
def goals(request: Request) -> Response:
    """List the named goals, or add one."""
    if request.method == "POST":
        new = GoalDefinition.model_validate(request.data)
        return Response(GoalAnswer(goal=registry.save_goal(new, by=request.user, replace=False)))
    query = PageQuery.model_validate(request.query_params.dict())
    shown, more = page_of(list(registry.all_goals().values()), query, lambda goal: goal)
    return Response(GoalList(count=len(shown), goals=shown, has_more=more))


@extend_schema(methods=["GET", "DELETE"], responses=GoalAnswer)
@extend_schema(methods=["PUT"], request=GoalDefinition, responses=GoalAnswer)
@api_view(["GET", "PUT", "DELETE"])
def goal(request: Request, name: str) -> Response:
    """Read, store or delete a named goal."""
    if request.method == "PUT":
        new = GoalDefinition.model_validate(_named(request.data, name, "name"))
        return Response(GoalAnswer(goal=registry.save_goal(new, by=request.user, replace=True)))
    found = registry.find_goal(name)
    if request.method == "DELETE":
        registry.delete_goal(name, by=request.user)
    return Response(GoalAnswer(goal=found))


@extend_schema(operation_id="runs_list", parameters=_PAGED, responses=RunList)
@api_view(["GET"])
def runs(request: Request) -> Response:
    """List the caller's runs, newest first."""
    query = PageQuery.model_validate(request.query_params.dict())
    shown, more = page_of(service.visible_to(request.user), query, results.summary_of)
    return Response(RunList(count=len(shown), runs=shown, has_more=more))


@extend_schema(responses=RunAnswer)
@api_view(["GET"])
def run(request: Request, run_id: str) -> Response:
    """Follow a run, by its id or its task's."""
    return Response(RunAnswer(run=results.info_of(service.find(run_id, request.user))))


@extend_schema(request=None, responses=RunAnswer)
@api_view(["POST"])
def cancel(request: Request, run_id: str) -> Response:
    """Cancel a run, by its id or its task's."""
    return Response(RunAnswer(run=results.info_of(service.cancel(run_id, by=request.user))))


@extend_schema(request=None, responses=RunAnswer)
@api_view(["POST"])
def resume(request: Request, run_id: str) -> Response:
    """Go on with a failed or cancelled run. Its finished steps are not repeated."""
    run = service.wait_for(service.resume(run_id, by=request.user))
    return Response(RunAnswer(run=results.info_of(run)))


@extend_schema(responses={(200, "image/png"): bytes})
@api_view(["GET"])
def artefact(request: Request, artefact_id: UUID) -> HttpResponse:
    """A file that a run made."""
    found = service.find_artefact(artefact_id, request.user)
    headers = {
        "Content-Disposition": content_disposition_header(False, found.name),
        "Cache-Control": "private, max-age=31536000, immutable",
    }
    return HttpResponse(bytes(found.data), content_type=found.media_type, headers=headers)


def _named(body: object, name: str, *keys: str) -> object:
    """The address names what is stored. The body may repeat that name."""
    if not isinstance(body, Mapping):
        return body
    if any(body.get(key, name) != name for key in keys):
        raise ValidationError(f"{keys[-1]} differs from the one in the address.")
    return {key: value for key, value in body.items() if key not in keys} | {keys[0]: name}
