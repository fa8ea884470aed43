from typing import Annotated

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from planner.scene.level_file import LevelFile
from planner.scene.wire import Wire
from sessions_app.editors import registry
from sessions_app.editors.wire import (
    EditorAnswer,
    EditorInfo,
    EditorList,
    LevelUpload,
    Registration,
)
from sessions_app.paging import Offset, clamped, in_query


class EditorQuery(Wire):
    limit: Annotated[int, clamped(1, 200, default=100)] = 100
    offset: Offset = 0


@extend_schema(operation_id="editors_list", parameters=in_query(EditorQuery), responses=EditorList)
@api_view(["GET"])
def editors(request: Request) -> Response:
    """List the sandbox and the caller's editors."""
    query = EditorQuery.model_validate(request.query_params.dict())
    rows = registry.visible_to(request.user).defer("assets")[query.offset :][: query.limit + 1]
    found = tuple(map(EditorInfo.of, rows))
    shown = found[: query.limit]
    return Response(EditorList(count=len(shown), editors=shown, has_more=found != shown))


@extend_schema(methods=["GET"], responses=EditorAnswer)
@extend_schema(methods=["PUT"], request=Registration, responses=EditorAnswer)
@api_view(["GET", "PUT"])
def editor(request: Request, editor_id: str) -> Response:
    """Read an editor, or register one with its level."""
    if request.method == "PUT":
        registration = Registration.model_validate(request.data)
        found = registry.register(editor_id, registration, by=request.user)
    else:
        found = registry.find(editor_id, request.user)
    return Response(EditorAnswer(editor=EditorInfo.of(found)))


@extend_schema(methods=["GET"], responses=LevelFile)
@extend_schema(methods=["PUT"], request=LevelUpload, responses=EditorAnswer)
@api_view(["GET", "PUT"])
def level(request: Request, editor_id: str) -> Response:
    """Export an editor's level, or replace it."""
    found = registry.find(editor_id, request.user)
    if request.method == "GET":
        return Response(registry.export_level(found))
    return Response(EditorAnswer(editor=EditorInfo.of(registry.import_level(found, request.data))))


@extend_schema(request=None, responses=EditorAnswer)
@api_view(["POST"])
def reset(request: Request) -> Response:
    """Give the sandbox its sample level back."""
    return Response(EditorAnswer(editor=EditorInfo.of(registry.reset_sandbox())))
