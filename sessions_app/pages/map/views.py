"""What the browser fetches to show a level: its bodies, a plan's changes, and the panels."""

from contextlib import suppress
from dataclasses import asdict
from hashlib import sha256
from typing import Annotated
from uuid import UUID

from django.core.cache import cache
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_GET
from pydantic import Field

from planner.scene import problems
from planner.scene.level import CannotApply, Level
from planner.scene.wording import counted
from planner.wire.shapes import Wire
from sessions_app.gate import locking
from sessions_app.gate.overview import overviews
from sessions_app.levels import access, store
from sessions_app.levels.models import Editor
from sessions_app.pages.map import panels
from sessions_app.pages.map.bodies import body_of, outline_of
from sessions_app.pages.map.table import kind_of, table_of
from sessions_app.protections.store import rules_of

_MOST_GROUND_AREAS = 200
_MOST_CHECKED_CHANGES = 500
_FINDINGS_SECONDS = 600


class _Copy(Wire):
    """What a tab already has."""

    have: UUID | None = None
    version: Annotated[int, Field(ge=0, lt=2**63)] = 0
    locks: str = ""


@require_GET
@gzip_page
def level(request: HttpRequest, editor_id: str) -> HttpResponse:
    """What has changed since the tab's copy, or else every actor."""
    editor = access.previewed(editor_id, by=request.user)
    copy = _Copy.model_validate({key: value for key, value in request.GET.items() if value})
    news: dict[str, object] = {"revision": editor.revision, "version": editor.version}
    level = store.level_of(editor)
    if (locks := _locks(editor, level))["stamp"] != copy.locks:
        news["locks"] = locks
    if copy.have == editor.revision:
        return _compact(**news)
    since = store.changed_since(editor, copy.have, copy.version) if copy.have else None
    actors, removed = since or (level, [])
    if since is None:
        measured = [area for area in level.assets.ground if area.heights][-_MOST_GROUND_AREAS:]
        news |= {"whole": True, "mapName": editor.map_name, "ground": [*map(asdict, measured)]}
    bodies = [body for actor in actors if (body := body_of(actor, level))]
    return _compact(**news, bodies=bodies, removed=removed)


@require_GET
@gzip_page
def plan(request: HttpRequest, editor_id: str, session_id: UUID) -> HttpResponse:
    """Kind, before and after for each change, and the actors that would have a new problem.

    A session of another editor has none here.
    """
    editor = access.previewed(editor_id, by=request.user)
    found = overviews(locking.visible_to(request.user).filter(pk=session_id, editor=editor))
    changes = [change for overview in found for change in overview.changes]
    before = store.level_of(editor)
    after = before.copy()
    for change in changes:
        after.put(change.after) if change.after else after.remove(change.actor.name)
    added = problems.added(before, after, changes[:_MOST_CHECKED_CHANGES])
    return _compact(
        changes=[(kind_of(c), body_of(c.before, before), body_of(c.after, after)) for c in changes],
        problems=list(dict.fromkeys(problem.actor.name for problem in added)),
    )


@require_GET
@gzip_page
def actor(request: HttpRequest, editor_id: str) -> HttpResponse:
    """Empty for an actor that has gone, which the tab is about to learn."""
    editor = access.previewed(editor_id, by=request.user)
    level = store.level_of(editor)
    found = level.get(request.GET.get("name", ""))
    details = found and panels.details(found, level, rules_of(editor))
    context = {"details": details, "actor": found, "editor": editor}
    return render(request, "map/details.html", context)


@require_GET
@gzip_page
def findings(request: HttpRequest, editor_id: str) -> HttpResponse:
    editor = access.previewed(editor_id, by=request.user)

    def check() -> dict[str, object]:
        level = store.level_of(editor)
        groups = panels.groups(level)
        unsized = sum(each.has_body and not level.assets.bounds_of(each) for each in level)
        return {
            "groups": groups,
            "total": sum(group.count for group in groups),
            "unsized": counted(unsized, "actor") if unsized else "",
            "unsized_count": unsized,
        }

    context = cache.get_or_set(f"findings:{editor.revision}", check, _FINDINGS_SECONDS)
    return render(request, "map/problems.html", context)


@require_GET
def change_page(request: HttpRequest, session_id: UUID) -> HttpResponse:
    found = overviews(locking.visible_to(request.user).filter(pk=session_id))
    if not found:
        raise Http404(f"There is no session {session_id}.")
    table = table_of(found[0].changes, request.GET.get("page"), found[0].session.editor_id)
    return render(request, "map/change_page.html", {"session": found[0].session, "table": table})


def _locks(editor: Editor, level: Level) -> dict[str, object]:
    """The protected actors and areas. A tab that has this stamp has these."""
    names, areas = set[str](), []
    for rule in rules_of(editor):
        with suppress(CannotApply):
            names.update(actor.name for actor in rule.covered(level))
        if rule.selector and (area := rule.selector.area):
            areas.append({"outline": outline_of(area, level), "reason": rule.reason})
    locks: dict[str, object] = {"names": sorted(names), "areas": areas}
    return locks | {"stamp": sha256(repr(locks).encode()).hexdigest()[:16]}


def _compact(**body: object) -> JsonResponse:
    return JsonResponse(body, json_dumps_params={"separators": (",", ":")})


urlpatterns = [
    path("map/<str:editor_id>", level, name="map-level"),
    path("map/<str:editor_id>/actor", actor),
    path("map/<str:editor_id>/problems", findings),
    path("map/<str:editor_id>/<uuid:session_id>", plan, name="map-plan"),
    path("sessions/<uuid:session_id>/changes", change_page, name="change-page"),
]
