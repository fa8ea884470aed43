"""An MCP request first goes through Django as any other does, and so meets the same guards."""

import json
from collections.abc import Collection
from dataclasses import dataclass

from django.http import HttpRequest, JsonResponse
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.exceptions import ParseError, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from config.mcp import clients
from sessions_app.callers import agent_name

ADMISSION = "callboard.admission"

_GROUPS = ("level", "agents", "face", "characters")
_PARSE_ERROR = -32700


@dataclass(frozen=True)
class Admission:
    request: HttpRequest
    """Its `user` is the caller."""
    body: bytes
    """Plain UTF-8, however it arrived."""
    client: str
    session_id: str | None
    """For the answer to `initialize`."""
    groups: Collection[str]
    """Of tools: those that the address asks for, or else all."""


@extend_schema(exclude=True)
@api_view(["GET", "POST", "DELETE"])
def admit(request: Request) -> Response | JsonResponse:
    """Leaves an `Admission` in the ASGI scope. The endpoint then drops this answer."""
    request.body  # noqa: B018 (read ahead of the parser, so that the log can sample it)
    try:
        message = request.data
    except ParseError as error:
        fault = {"code": _PARSE_ERROR, "message": str(error.detail)}
        return JsonResponse({"jsonrpc": "2.0", "id": None, "error": fault}, status=400)
    groups = (request.query_params.get("tools") or ",".join(_GROUPS)).split(",")
    if not set(groups) <= set(_GROUPS):
        raise ValidationError(f"tools must be some of {', '.join(_GROUPS)}, joined by commas.")
    client = agent_name(request.user) or clients.name_of(message, request.headers)
    request.META["asgi.scope"][ADMISSION] = Admission(
        request=request._request,
        body=json.dumps(message, ensure_ascii=False, separators=(",", ":")).encode(),
        client=client,
        session_id=clients.session_id(client) if clients.is_handshake(message) else None,
        groups=groups,
    )
    return Response()
