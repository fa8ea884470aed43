"""Serves HTTP by running Django's WSGI handler on a fixed pool of threads.

Django's ASGI handler starts a thread, and so a database connection, for each request. a2wsgi has
a pool, but never tells a view that its client has left. A waiting claim must know, or it would hand
work to an editor that is gone.
"""

import asyncio
import io
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from a2wsgi.wsgi import build_environ
from django.conf import settings

_Message = dict[str, Any]
_Receive = Callable[[], Awaitable[_Message]]


class ViewPool:
    def __init__(self, handler: Callable[[Any, Any], Any], threads: int) -> None:
        self._handler = handler
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix="view")

    async def __call__(
        self, scope: Any, receive: _Receive, send: Callable[[_Message], Any]
    ) -> None:
        if (body := await _read_body(receive)) is None:
            return
        stream: Any = io.BytesIO(body)
        environ: Any = build_environ(scope, stream)
        environ["CONTENT_LENGTH"] = str(len(body))  # a chunked request has no such header
        loop = asyncio.get_running_loop()

        def send_now(message: _Message) -> None:
            asyncio.run_coroutine_threadsafe(send(message), loop).result()

        listening: list[Future[_Message]] = []

        def hung_up() -> bool:
            """For a view that waits. After the body, the only message left is the goodbye."""
            if not listening:
                listening.append(asyncio.run_coroutine_threadsafe(_next(receive), loop))
            return listening[0].done()

        environ["callboard.hung_up"] = hung_up
        try:
            messages = await loop.run_in_executor(self._pool, self._respond, environ, send_now)
        finally:
            for future in listening:
                future.cancel()
        for message in messages:
            await send(message)

    def _respond(self, environ: object, send_now: Callable[[_Message], None]) -> list[_Message]:
        """Return what is left to send: the whole answer, unless it is a stream."""
        start: _Message = {"type": "http.response.start"}

        def start_response(status: str, headers: list[tuple[str, str]]) -> None:
            start["status"] = int(status[:3])
            start["headers"] = [(k.encode(), v.strip().encode("latin-1")) for k, v in headers]

        response = self._handler(environ, start_response)
        try:
            if not response.streaming:
                return [start, {"type": "http.response.body", "body": response.content}]
            send_now(start)
            for chunk in response:
                send_now({"type": "http.response.body", "body": chunk, "more_body": True})
            return [{"type": "http.response.body"}]
        finally:
            response.close()  # on this thread, since it looks after the thread's connection


async def _next(receive: _Receive) -> _Message:
    return await receive()


async def _read_body(receive: _Receive) -> bytes | None:
    """None if the client left. Reading stops past the largest limit, which the guards refuse."""
    body = bytearray()
    while len(body) <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
        message = await receive()
        if message["type"] == "http.disconnect":
            return None
        body += message.get("body", b"")
        if not message.get("more_body"):
            break
    return bytes(body)
