"""The guards and the caller, for websockets."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from importlib import import_module
from types import SimpleNamespace
from typing import Any, cast

from channels.db import database_sync_to_async
from channels.routing import URLRouter
from channels.security.websocket import WebsocketDenier
from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.auth.models import AnonymousUser, User
from django.db import Error as DatabaseError
from django.http import HttpRequest, parse_cookie
from django.urls import re_path

from config.access.limits import count_request
from config.access.transport import source_of
from config.callers import identify, is_local
from config.guards import check_address, check_source

Scope = dict[str, Any]
Application = Callable[[Scope, Any, Any], Awaitable[None]]

RECHECK_SECONDS = 5
SIGNED_OUT = 4401
"""The close code once a token is revoked, a login has ended or an account is disabled."""

_deny = WebsocketDenier.as_asgi()


def guarded_router(routes: list[Any]) -> Application:
    """Route a handshake that passes the guards, with its caller in `scope["user"]`."""
    router = URLRouter([*routes, re_path("", _deny)])

    async def admit(scope: Scope, receive: Any, send: Any) -> None:
        handshake = _Handshake(scope)
        if (user := await database_sync_to_async(handshake.admitted)()) is None:
            await _deny(scope, receive, send)
        elif handshake.is_the_owners:
            await router({**scope, "user": user}, receive, send)
        else:
            with _Watch(handshake, send) as watch:
                await router({**scope, "user": user}, receive, watch.send)

    return admit


class _Handshake:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._headers: dict[str, str] = {}
        for raw_name, raw in scope["headers"]:
            name, value = raw_name.decode("latin-1"), raw.decode("latin-1")
            earlier = self._headers.get(name)
            joint = "; " if name == "cookie" else ","
            self._headers[name] = f"{earlier}{joint}{value}" if earlier else value
        peer, _ = scope.get("client") or ("", 0)
        self._source = source_of(
            peer,
            scope.get("scheme") == "wss",
            self._headers.get("x-forwarded-for", ""),
            self._headers.get("x-forwarded-proto", "").replace("wss", "https"),
        )
        self.is_the_owners = is_local(peer) and "authorization" not in self._headers

    def admitted(self) -> User | None:
        query = self._scope.get("query_string", b"").decode("latin-1")
        if (
            self._source.exposed
            or check_source(self._headers.get("host", ""), self._headers.get("origin"))
            or check_address(self._scope["path"], query)
        ):
            return None
        user, address = self.caller(), self._source.address
        if not is_local(address) and count_request(user, address):
            return None
        return user if user.is_authenticated else None

    def caller(self) -> User | AnonymousUser:
        """Read afresh each time."""
        if user := identify(self._source.address, self._headers.get("authorization", "")):
            return user
        key = parse_cookie(self._headers.get("cookie", "")).get(settings.SESSION_COOKIE_NAME)
        session = import_module(settings.SESSION_ENGINE).SessionStore(key)
        return get_user(cast(HttpRequest, SimpleNamespace(session=session)))


class _Watch:
    """Closes a socket whose caller would no longer be let in."""

    def __init__(self, handshake: _Handshake, send: Callable[[Scope], Awaitable[None]]) -> None:
        self._handshake, self._send, self._closed = handshake, send, False

    def __enter__(self) -> "_Watch":
        self._task = asyncio.create_task(self._watch())
        return self

    def __exit__(self, *_: object) -> None:
        self._task.cancel()

    async def send(self, message: Scope) -> None:
        if not self._closed:
            self._closed = message["type"] == "websocket.close"
            await self._send(message)

    async def _watch(self) -> None:
        while not self._closed:
            await asyncio.sleep(RECHECK_SECONDS)
            with contextlib.suppress(DatabaseError):  # an outage revokes nothing
                if not (await database_sync_to_async(self._handshake.caller)()).is_authenticated:
                    await self.send({"type": "websocket.close", "code": SIGNED_OUT})
