from django.http import HttpResponse
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from planner.wire.paging import in_query, page_of
from sessions_app.callers import Caller
from sessions_app.gate.rollback import NetChange, roll_back
from sessions_app.history import changelist, wire
from sessions_app.history.search import search
from sessions_app.levels import access, checkpoints
from sessions_app.levels.models import Editor
from sessions_app.logs import logged, note

MOST_LEFT_OUT = 200


def net_change(editor: Editor, span: wire.Span) -> NetChange:
    return NetChange(editor, span.since or checkpoints.find(editor, span.checkpoint), span.client)


def session_list(query: wire.SessionQuery, by: Caller) -> wire.SessionList:
    found = search(query, by=by)
    return wire.SessionList(
        count=len(found.rows),
        sessions=tuple(map(wire.SessionInfo.of, found.rows)),
        has_more=found.has_more,
        indexing=found.indexing or None,
    )


@extend_schema(parameters=in_query(wire.SessionQuery), responses=wire.SessionList)
@api_view(["GET"])
def sessions(request: Request) -> Response:
    """Find the sessions that the caller may see, newest first."""
    query = wire.SessionQuery.model_validate(request.query_params.dict())
    return Response(session_list(query, request.user))


@extend_schema(methods=["GET"], parameters=in_query(wire.Paged), responses=wire.CheckpointList)
@extend_schema(methods=["POST"], request=wire.NewCheckpoint, responses=wire.CheckpointAnswer)
@api_view(["GET", "POST"])
def checkpoint_list(request: Request, editor_id: str) -> Response:
    """List an editor's checkpoints, newest first, or make one."""
    editor = access.previewed(editor_id, request.user)
    if request.method == "POST":
        name = wire.NewCheckpoint.model_validate(request.data).name
        made = checkpoints.make(editor, name, by=request.user)
        return Response(wire.CheckpointAnswer(checkpoint=wire.CheckpointInfo.of(made)))
    query = wire.Paged.model_validate(request.query_params.dict())
    shown, more = page_of(editor.checkpoints.select_related("by"), query, wire.CheckpointInfo.of)
    return Response(wire.CheckpointList(count=len(shown), checkpoints=shown, has_more=more))


@extend_schema(parameters=in_query(wire.ChangeQuery), responses=wire.NetChangeAnswer)
@api_view(["GET"])
def changes(request: Request, editor_id: str) -> Response:
    """Get the net change since a checkpoint or a time."""
    editor = access.previewed(editor_id, request.user)
    query = wire.ChangeQuery.model_validate(request.query_params.dict())
    net = net_change(editor, query)
    shown, has_more = page_of(net.changes, query, wire.NetActor.of)
    return Response(
        wire.NetChangeAnswer(
            total=len(net.changes),
            session_count=len(net.sessions),
            changes=shown,
            has_more=has_more,
            left_out=tuple(net.left_out[:MOST_LEFT_OUT]),
        )
    )


@extend_schema(parameters=in_query(wire.Span), responses={(200, "text/markdown"): str})
@api_view(["GET"])
def markdown(request: Request, editor_id: str) -> HttpResponse:
    """Get the net change as Markdown, for a changelist."""
    editor = access.previewed(editor_id, request.user)
    span = wire.Span.model_validate(request.query_params.dict())
    return changelist.download(net_change(editor, span), by=request.user)


@logged("session")
@extend_schema(request=wire.Rollback, responses=wire.RollbackAnswer)
@api_view(["POST"])
def to_checkpoint(request: Request, editor_id: str, checkpoint: str) -> Response:
    """Begin one session that takes back what was done since a checkpoint."""
    editor = access.previewed(editor_id, request.user)
    body = wire.Rollback.model_validate(request.data or {})
    return _roll_back(request, NetChange(editor, checkpoints.find(editor, checkpoint), body.client))


@logged("session")
@extend_schema(request=wire.RollbackToTime, responses=wire.RollbackAnswer)
@api_view(["POST"])
def to_time(request: Request, editor_id: str) -> Response:
    """Begin one session that takes back what was done since a time."""
    editor = access.previewed(editor_id, request.user)
    body = wire.RollbackToTime.model_validate(request.data)
    return _roll_back(request, NetChange(editor, body.since, body.client))


def _roll_back(request: Request, net: NetChange) -> Response:
    answer = roll_back(net, by=request.user)
    note(request, request={"title": f"Roll back {net.title}"}, decision=answer.decision.brief())
    return Response(
        wire.RollbackAnswer(**dict(answer), left_out=tuple(net.left_out[:MOST_LEFT_OUT]))
    )


urlpatterns = [
    path("v1/sessions", sessions),
    path("v1/editors/<str:editor_id>/checkpoints", checkpoint_list),
    path("v1/editors/<str:editor_id>/checkpoints/<str:checkpoint>/rollback", to_checkpoint),
    path("v1/editors/<str:editor_id>/rollback", to_time),
    path("v1/editors/<str:editor_id>/changes", changes),
    path("v1/editors/<str:editor_id>/changelist", markdown),
]
