"""Sends what Django admits at /mcp on to the SDK, which is loaded by the first such request."""

import asyncio
import contextvars
from collections.abc import Awaitable, Callable, MutableMapping
from typing import TYPE_CHECKING, Any

from config.api.refusals import MCP_PATHS
from config.mcp.admission import ADMISSION, Admission
from config.mcp.clients import SESSION_HEADER

if TYPE_CHECKING:
    from mcp.server.streamable_http_manager import StreamableHTTPSessionManager as Manager

_Message = MutableMapping[str, Any]
_Receive = Callable[[], Awaitable[Any]]
_Send = Callable[[_Message], Awaitable[None]]


class WithMcp:
    """Wraps the application that serves Django's views."""

    def __init__(self, views: Callable[[Any, _Receive, _Send], Awaitable[None]]) -> None:
        self._views = views
        self._manager: asyncio.Future[Manager] | None = None
        self._holder: asyncio.Task[None] | None = None

    async def __call__(self, scope: _Message, receive: _Receive, send: _Send) -> None:
        if scope["path"] not in MCP_PATHS:
            return await self._views(scope, receive, send)

        async def send_if_refused(message: _Message) -> None:
            if ADMISSION not in scope:
                await send(message)

        await self._views(scope, receive, send_if_refused)
        if admission := scope.get(ADMISSION):
            manager = await self._started()
            answer = manager.handle_request(
                scope, _replaying(admission), _naming_the_session(admission, send)
            )
            await _while_connected(answer, receive)
        return None

    async def _started(self) -> "Manager":
        """Daphne sends no lifespan events, so a task of our own keeps the SDK running."""
        if self._manager is None:
            self._manager = asyncio.get_running_loop().create_future()
            hold = self._hold(self._manager)
            self._holder = asyncio.create_task(hold, context=contextvars.Context())
        return await asyncio.shield(self._manager)

    async def _hold(self, ready: "asyncio.Future[Manager]") -> None:
        try:
            manager = await asyncio.to_thread(_load)
            async with manager.run():
                ready.set_result(manager)
                await asyncio.Event().wait()
        except Exception as error:
            if ready.done():
                raise
            ready.set_exception(error)
        finally:
            self._manager = None  # the next request starts it again


def _load() -> "Manager":
    from config.mcp.server import session_manager  # the SDK takes about a second to import

    return session_manager()


async def _while_connected(answer: Awaitable[None], receive: _Receive) -> None:
    """Stop waiting for a client that has left. On older protocols the SDK would not notice."""
    from anyio import CancelScope  # unlike asyncio's cancelling, it lets the SDK clean up

    with CancelScope() as scope:
        leaving = asyncio.ensure_future(receive())  # the body is read, so only that news is left
        leaving.add_done_callback(lambda _: scope.cancel())
        try:
            await answer
        finally:
            leaving.cancel()


def _replaying(admission: Admission) -> _Receive:
    messages: asyncio.Queue[_Message] = asyncio.Queue()
    messages.put_nowait({"type": "http.request", "body": admission.body})
    return messages.get


def _naming_the_session(admission: Admission, send: _Send) -> _Send:
    async def name(message: _Message) -> None:
        if admission.session_id and message["type"] == "http.response.start":
            header = (SESSION_HEADER.encode(), admission.session_id.encode())
            message = {**message, "headers": [*message["headers"], header]}
        await send(message)

    return name
