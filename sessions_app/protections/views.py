from uuid import UUID

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from sessions_app.levels import access
from sessions_app.levels.models import Editor
from sessions_app.levels.store import level_of
from sessions_app.protections import store
from sessions_app.protections.wire import (
    NewProtection,
    ProtectionAnswer,
    ProtectionInfo,
    ProtectionList,
)


def listing(editor: Editor, most_names: int | None = None) -> ProtectionList:
    level = level_of(editor)
    found = tuple(ProtectionInfo.of(each, level, most_names) for each in store.in_force(editor))
    return ProtectionList(count=len(found), protections=found)


@extend_schema(methods=["GET"], responses=ProtectionList)
@extend_schema(methods=["POST"], request=NewProtection, responses=ProtectionAnswer)
@api_view(["GET", "POST"])
def protections(request: Request, editor_id: str) -> Response:
    """List the protections of the editor's open map, or add one."""
    editor = access.previewed(editor_id, request.user)
    if request.method != "POST":
        return Response(listing(editor))
    body = NewProtection.model_validate(request.data)
    what = body.selector or body.actor_names or ()
    made = store.lock(editor, what, body.reason or "", by=request.user, client="")
    return Response(ProtectionAnswer(protection=ProtectionInfo.of(made, level_of(made.editor))))


@extend_schema(responses=ProtectionList)
@api_view(["DELETE"])
def protection(request: Request, editor_id: str, protection_id: UUID) -> Response:
    """Lift a protection, and list those that remain."""
    editor = access.previewed(editor_id, request.user)
    store.lift(editor, protection_id, by=request.user)
    return Response(listing(editor))


urlpatterns = [
    path("v1/editors/<str:editor_id>/protections", protections),
    path("v1/editors/<str:editor_id>/protections/<uuid:protection_id>", protection),
]
