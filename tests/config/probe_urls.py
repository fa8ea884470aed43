"""The real routes, and a few that show what a view is given and what becomes of its errors."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import OperationalError
from django.http import Http404
from django.urls import path
from rest_framework.decorators import api_view
from rest_framework.response import Response

from config.urls import *  # noqa: F403
from config.urls import urlpatterns as real_routes
from planner.wire.shapes import Text, Wire

ERRORS = {
    "invalid": ValidationError("Too short."),
    "denied": PermissionDenied("Not yours."),
    "missing": Http404("No such chat."),
    "storage": OperationalError("disk I/O error"),
    "bug": KeyError("sk-secret"),
}


class Actor(Wire):
    actor_name: Text
    label: str | None = None


@api_view(["GET", "POST", "PUT"])
def echo(request):
    return Response({"body": request.data, "caller": request.user.username})


@api_view(["POST"])
def actor(request):
    return Response(Actor.model_validate(request.data))


@api_view(["GET"])
def fail(request, kind):
    raise ERRORS[kind]


urlpatterns = [
    path("v1/echo", echo),
    path("v1/editors/echo", echo),
    path("v1/actor", actor),
    path("v1/fail/<kind>", fail),
    *real_routes,
]
