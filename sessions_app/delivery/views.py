from typing import Annotated, TypeVar

from django.http import JsonResponse
from drf_spectacular.utils import extend_schema
from pydantic import ValidationError
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from planner.scene.level_file import LevelFile
from planner.wire.paging import Offset, clamped, in_query, page_of
from planner.wire.shapes import Wire
from sessions_app.delivery import claims, presence, snapshots
from sessions_app.delivery.wire import BatchResult, ClaimAnswer, ClaimRequest, Heard, QuestionAnswer
from sessions_app.gate.wire import SessionAnswer
from sessions_app.levels import access, questions, store
from sessions_app.levels.models import SANDBOX
from sessions_app.levels.wire import (
    EditorAnswer,
    EditorInfo,
    EditorList,
    LevelChanges,
    LevelUpload,
    Registration,
)
from sessions_app.logs import logged, note

_Body = TypeVar("_Body", bound=Wire)


class EditorQuery(Wire):
    limit: Annotated[int, clamped(1, 200, default=100)] = 100
    offset: Offset = 0


@extend_schema(operation_id="editors_list", parameters=in_query(EditorQuery), responses=EditorList)
@api_view(["GET"])
def editors(request: Request) -> Response:
    """List the sandbox and the caller's editors."""
    query = EditorQuery.model_validate(request.query_params.dict())
    shown, has_more = page_of(access.visible_to(request.user), query, EditorInfo.of)
    return Response(EditorList(count=len(shown), editors=shown, has_more=has_more))


@extend_schema(methods=["GET"], responses=EditorAnswer)
@extend_schema(methods=["PUT"], request=Registration, responses=EditorAnswer)
@api_view(["GET", "PUT"])
def editor(request: Request, editor_id: str) -> Response:
    """Read an editor, or register one with its level."""
    if request.method == "PUT":
        registration = Registration.model_validate(request.data)
        found = snapshots.register(editor_id, registration, by=request.user)
    else:
        found = access.find(editor_id, request.user)
    return Response(EditorAnswer(editor=EditorInfo.of(found)))


@extend_schema(methods=["GET"], responses=LevelFile)
@extend_schema(methods=["PUT"], request=LevelUpload, responses=EditorAnswer)
@extend_schema(methods=["PATCH"], request=LevelChanges, responses=EditorAnswer)
@api_view(["GET", "PUT", "PATCH"])
def level(request: Request, editor_id: str) -> Response:
    """Export an editor's level, replace it, or apply the editor's changes to it."""
    if request.method == "PATCH":
        found = access.owned(editor_id, request.user)
        found = snapshots.change(found, LevelChanges.model_validate(request.data))
        return Response(EditorAnswer(editor=EditorInfo.of(found)))
    if request.method == "GET":
        return Response(store.export_level(access.find(editor_id, request.user)))
    found = access.replaceable(editor_id, request.user)
    return Response(EditorAnswer(editor=EditorInfo.of(snapshots.replace(found, request.data))))


@extend_schema(request=ClaimRequest, responses=ClaimAnswer)
@api_view(["POST"])
def claim(request: Request, editor_id: str) -> Response | JsonResponse:
    """Wait for approved actions, or for questions. This is also the editor's heartbeat."""
    body = _body(ClaimRequest, request, editor_id)
    hung_up = request.META.get("callboard.hung_up", lambda: False)
    work = claims.claim(editor_id, body, hung_up, by=request.user)
    if work.batch:
        return Response(work)
    # The usual renderer leaves nulls out.
    return JsonResponse({"ok": True, "batch": None, **work.dump()})


@extend_schema(request=QuestionAnswer, responses=Heard)
@api_view(["POST"])
def answers(request: Request, editor_id: str) -> Response:
    """Answer a question that a claim brought."""
    found = access.owned(editor_id, request.user)
    body = QuestionAnswer.model_validate(request.data)
    return Response(Heard(awaited=questions.answer(found, body.question_id, body.dump())))


@logged("session")
@extend_schema(request=BatchResult, responses=SessionAnswer)
@api_view(["POST"])
def results(request: Request, editor_id: str) -> Response:
    """Report what came of a claimed batch."""
    body = _body(BatchResult, request, editor_id)
    decision = claims.finish(editor_id, body, by=request.user)
    note(
        request,
        request=body.model_copy(update={"actors": None, "created": None}),
        decision=decision.brief(),
    )
    return Response(SessionAnswer(decision=decision))


@extend_schema(request=None, responses=EditorAnswer)
@api_view(["POST"])
def disconnect(request: Request, editor_id: str) -> Response:
    """Stop asking for work. The level stays registered."""
    presence.leave(access.owned(editor_id, request.user))
    return Response(EditorAnswer(editor=EditorInfo.of(access.find(editor_id, request.user))))


@extend_schema(request=None, responses=EditorAnswer)
@api_view(["POST"])
def reset(request: Request) -> Response:
    """Give the sandbox its sample level back."""
    access.replaceable(SANDBOX, request.user)
    return Response(EditorAnswer(editor=EditorInfo.of(store.reset_sandbox())))


def _body(shape: type[_Body], request: Request, editor_id: str) -> _Body:
    """A caller who may not speak for the editor is told that first, whatever they sent."""
    try:
        return shape.model_validate(request.data)
    except ValidationError:
        access.owned(editor_id, request.user)
        raise
