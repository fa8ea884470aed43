"""The Activity page: both logs, filtered, with figures about what matches."""

from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models.functions import Left
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils import timezone
from django.views.decorators.http import require_safe

from sessions_app.gate import locking
from sessions_app.gate.models import Session
from sessions_app.logs import log_store
from sessions_app.pages.activity.entries import Entry, latest
from sessions_app.pages.activity.figures import Figures, timeline

PAGE_SIZE = 50

_MAX_ROUTES = 50
_MAX_TITLE = 300
_PERIODS = {"hour": 1, "day": 24, "week": 24 * 7, "month": 24 * 30}


def _one_of(label: str, anything: str, **choices: str) -> forms.ChoiceField:
    return forms.ChoiceField(
        label=label, choices=[("", anything), *choices.items()], required=False
    )


class _Filters(forms.Form):
    q = forms.CharField(
        label="Text",
        max_length=200,
        required=False,
        widget=forms.SearchInput(attrs={"placeholder": "Request, error, caller, agent or id"}),
    )
    period = _one_of(
        "Period",
        "Any time",
        hour="Last hour",
        day="Last 24 hours",
        week="Last 7 days",
        month="Last 30 days",
    )
    log = _one_of("Log", "Both logs", task="Task", session="Session")
    outcome = _one_of("Outcome", "Any", ok="Answered", error="Error")
    planner = _one_of("Planned by", "Anyone", rules="Rules", model="A model")
    route = forms.CharField(label="Route", required=False, widget=forms.Select)

    def chosen(self, name: str) -> Any:
        """A value that is not valid filters nothing, and the page shows why."""
        return self.cleaned_data.get(name, "")

    def since(self, now: datetime) -> datetime | None:
        hours = _PERIODS.get(self.chosen("period"))
        return now - timedelta(hours=hours) if hours else None

    def admits(self, entry: Entry, since: datetime | None) -> bool:
        return (
            (since is None or (entry.at is not None and entry.at >= since))
            and self.chosen("outcome") in ("", "error" if entry.failed else "ok")
            and self.chosen("planner") in ("", entry.planner)
            and self.chosen("route") in ("", entry.route, entry.endpoint)
            and (not self.chosen("q") or entry.mentions(self.chosen("q")))
        )

    def offer_routes(self, entries: list[Entry]) -> None:
        seen = sorted({entry.endpoint for entry in entries})[:_MAX_ROUTES]
        routes = sorted({*seen, self.chosen("route")} - {""})
        choices = [("", "Any route"), *((route, route) for route in routes)]
        self.fields["route"].widget = forms.Select(choices=choices)


def _with_titles(entries: list[Entry]) -> list[Entry]:
    sessions = Session.objects.filter(pk__in={entry.session_id for entry in entries} - {None})
    rows = sessions.values_list("pk", Left("plan__prompt", _MAX_TITLE), "plan__client")
    known = {pk: {"title": title, "asked_by": client} for pk, title, client in rows}
    return [entry.model_copy(update=known.get(entry.session_id)) for entry in entries]


@require_safe
def activity(request: HttpRequest) -> HttpResponse:
    if not request.user.is_superuser:
        raise PermissionDenied(
            "Activity is for admins. History lists every request that you may see."
        )
    filters = _Filters(request.GET)
    filters.full_clean()
    now = timezone.now()
    since = filters.since(now)
    log = filters.chosen("log")
    read = latest(log_store(), (log,)) if log else latest(log_store())
    filters.offer_routes(read.entries)
    entries = _with_titles(read.entries)
    matching = [entry for entry in entries if filters.admits(entry, since)]
    is_partial = read.cut_at is not None and (since is None or read.cut_at >= since)
    rows = Paginator(matching, PAGE_SIZE).get_page(request.GET.get("page"))
    named = [entry.session_id for entry in rows if entry.session_id]
    stored = locking.visible_to(request.user).filter(pk__in=named)
    context = {
        "filters": filters,
        "rows": rows,
        "searched": filters.chosen("q"),
        "totals": Figures.of(matching),
        # Time that was not read must not be drawn as a quiet spell.
        "timeline": timeline(matching, None if is_partial else since, now),
        "only_latest": len(read.entries) if is_partial else None,
        "in_studio": settings.STUDIO_MODE,
        "stored_sessions": set(stored.values_list("pk", flat=True)),
    }
    return render(request, "activity/page.html", context)


urlpatterns = [path("activity", activity, name="activity")]
