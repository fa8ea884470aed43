"""What previews fetch: a level and a session's changes as marks, and pages of the changes."""

from dataclasses import asdict
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_GET

from sessions_app.gate import locking
from sessions_app.gate.overview import overviews
from sessions_app.levels import access, store
from sessions_app.pages.map.glyphs import GLYPHS
from sessions_app.pages.map.marks import kind_of, mark_of
from sessions_app.pages.map.sketch import SIGNS
from sessions_app.pages.map.table import table_of


@require_GET
@gzip_page
def level(request: HttpRequest, editor_id: str) -> HttpResponse:
    """Every actor, unless `?have=` already names the current revision."""
    editor = access.previewed(editor_id, by=request.user)
    if request.GET.get("have") == str(editor.revision):
        return _compact(revision=editor.revision)
    return _compact(
        revision=editor.revision,
        mapName=editor.map_name,
        glyphs={name: asdict(glyph) for name, glyph in GLYPHS.items()},
        signs=SIGNS,
        marks=[mark for actor in store.level_of(editor) if (mark := mark_of(actor))],
    )


@require_GET
@gzip_page
def plan(request: HttpRequest, editor_id: str, session_id: UUID) -> HttpResponse:
    """Kind, before and after for each change. A session of another editor has none here."""
    editor = access.previewed(editor_id, by=request.user)
    found = overviews(locking.visible_to(request.user).filter(pk=session_id, editor=editor))
    changes = (change for overview in found for change in overview.changes)
    return _compact(changes=[(kind_of(c), mark_of(c.before), mark_of(c.after)) for c in changes])


@require_GET
def change_page(request: HttpRequest, session_id: UUID) -> HttpResponse:
    found = overviews(locking.visible_to(request.user).filter(pk=session_id))
    if not found:
        raise Http404(f"There is no session {session_id}.")
    table = table_of(found[0].changes, request.GET.get("page"))
    return render(request, "map/change_page.html", {"session": found[0].session, "table": table})


def _compact(**body: object) -> JsonResponse:
    return JsonResponse(body, json_dumps_params={"separators": (",", ":")})


urlpatterns = [
    path("map/<str:editor_id>", level, name="map-level"),
    path("map/<str:editor_id>/<uuid:session_id>", plan, name="map-plan"),
    path("sessions/<uuid:session_id>/changes", change_page, name="change-page"),
]
