"""An MCP request first goes through Django as any other does, and so meets the same guards."""

import json
from dataclasses import dataclass

from django.http import HttpRequest
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from config.mcp import clients
from sessions_app.callers import agent_name

ADMISSION = "callboard.admission"


@dataclass(frozen=True)
class Admission:
    request: HttpRequest
    """Its `user` is the caller."""
    body: bytes
    """Plain UTF-8, however it arrived."""
    client: str
    session_id: str | None
    """For the answer to `initialize`."""


@extend_schema(exclude=True)
@api_view(["GET", "POST", "DELETE"])
def admit(request: Request) -> Response:
    """Leaves an `Admission` in the ASGI scope. The endpoint then drops this answer."""
    request.body  # noqa: B018 (read ahead of the parser, so that the log can sample it)
    message = request.data
    client = agent_name(request.user) or clients.name_of(message, request.headers)
    request.META["asgi.scope"][ADMISSION] = Admission(
        request=request._request,
        body=json.dumps(message, ensure_ascii=False, separators=(",", ":")).encode(),
        client=client,
        session_id=clients.session_id(client) if clients.is_handshake(message) else None,
    )
    return Response()
