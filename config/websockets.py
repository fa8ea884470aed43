"""The guards and the caller, for websockets."""

from collections.abc import Awaitable, Callable
from typing import Any

from channels.auth import get_user
from channels.db import database_sync_to_async
from channels.routing import URLRouter
from channels.security.websocket import WebsocketDenier
from channels.sessions import SessionMiddlewareStack
from django.urls import re_path

from config.callers import identify
from config.guards import check_address, check_source

Scope = dict[str, Any]
Application = Callable[[Scope, Any, Any], Awaitable[None]]

_deny = WebsocketDenier.as_asgi()


def guarded_router(routes: list[Any]) -> Application:
    """Route a handshake that passes the guards, with its caller in `scope["user"]`."""
    router = URLRouter([*routes, re_path("", _deny)])

    async def admit(scope: Scope, receive: Any, send: Any) -> None:
        user = await _caller(scope)
        application = router if user and user.is_authenticated else _deny
        await application({**scope, "user": user}, receive, send)

    application: Application = SessionMiddlewareStack(admit)
    return application


async def _caller(scope: Scope) -> Any:
    headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
    query = scope.get("query_string", b"").decode("latin-1")
    if check_source(headers.get("host", ""), headers.get("origin")):
        return None
    if check_address(scope["path"], query):
        return None
    peer, _ = scope.get("client") or ("", 0)
    user = await database_sync_to_async(identify)(peer, headers.get("authorization", ""))
    return user or await get_user(scope)
