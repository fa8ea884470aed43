"""The one place where a view's exception becomes `{"ok": false, "error": ...}`."""

import logging
from collections.abc import Iterator, Mapping
from typing import Any

import pydantic
from django.core import exceptions as django
from django.http import Http404
from rest_framework import exceptions as drf
from rest_framework.request import Request
from rest_framework.response import Response

from config.api.refusals import describe_fault, envelope, no_route
from planner.wire.errors import explain

logger = logging.getLogger(__name__)


def handle_exception(error: Exception, context: Mapping[str, Any]) -> Response:
    request = context["request"]
    status, text = _describe(error, request)
    if status == 500:
        logger.error("%s %s failed", request.method, request.path, exc_info=error)
    status, body = envelope(request.path, status, text)
    response = Response(body, status=status)
    if wait := getattr(error, "wait", None):
        response["Retry-After"] = str(int(wait))
    return response


def _describe(error: Exception, request: Request) -> tuple[int, str]:
    match error:
        case pydantic.ValidationError():
            return 400, explain(error)
        case django.ValidationError():
            return 400, " ".join(error.messages)
        case django.BadRequest() | django.SuspiciousOperation():
            return 400, str(error)
        case django.PermissionDenied():
            return 403, str(error) or "You do not have permission to do this."
        case Http404():
            return 404, str(error) or "Not found."
        case drf.MethodNotAllowed():
            return 404, no_route(request.method, request.path)  # as the plugin's server does
        case drf.APIException():
            return error.status_code, " ".join(_sentences(error.detail))
    return 500, describe_fault(error)


def _sentences(detail: object) -> Iterator[str]:
    if isinstance(detail, Mapping):
        for field, problems in detail.items():
            yield from (f"{field}: {problem}" for problem in _sentences(problems))
    elif isinstance(detail, list):
        for problem in detail:
            yield from _sentences(problem)
    else:
        yield str(detail)
