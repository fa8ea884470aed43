"""Daphne, with size limits applied as a body arrives and with its own errors in JSON."""

import json
import sys
from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from daphne.endpoints import build_endpoint_description_strings
from daphne.server import Server  # installs Twisted's reactor, so it comes before the rest

# isort: split
from daphne.http_protocol import HTTPFactory, WebRequest

from config.api.refusals import envelope
from config.guards import check_size
from config.runtime.server.backlog import BoundedWebSocket

# Most clients send the whole body before they read, and would see a reset instead of the refusal.
_LINGER_SECONDS = 10

# On Windows, select() raises past 512 sockets, which would end the event loop.
MAX_SOCKETS = 450 if sys.platform == "win32" else None


class _Request(WebRequest):  # type: ignore[misc]
    """Daphne spools a body of any size to disk before the application hears of it."""

    _received = 0
    _refused = False

    def gotLength(self, length: int | None) -> None:  # noqa: N802
        self._parsePOSTFormSubmission = False  # Django does that
        self._refuse_if_over(length or 0)
        super().gotLength(0 if self._refused else length)

    def handleContentChunk(self, data: bytes) -> None:  # noqa: N802
        self._received += len(data)
        self._refuse_if_over(self._received)
        if not self._refused:
            super().handleContentChunk(data)

    def requestReceived(self, command: bytes, path: bytes, version: bytes) -> None:  # noqa: N802
        if self._refused:
            self.channel.loseConnection()
        else:
            super().requestReceived(command, path, version)

    def basic_error(self, status: int, status_text: bytes, body: str) -> None:
        headers = [(b"Content-Type", b"application/json")]
        self.handle_reply({"type": "http.response.start", "status": status, "headers": headers})
        error = _error_body(self.path.decode("latin-1"), status, body)
        self.handle_reply({"type": "http.response.body", "body": error})

    def _refuse_if_over(self, size: int) -> None:
        if self._refused:
            return
        channel = self.channel
        path = channel._path.decode("latin-1").partition("?")[0]
        refused = check_size(channel._command.decode(), path, size)
        if not refused:
            return
        self._refused = True
        self.requestHeaders.removeHeader(b"expect")  # do not invite the body
        channel.transport.write(_last_response(path, *refused))
        channel.callLater(_LINGER_SECONDS, channel.transport.loseConnection)


def _error_body(path: str, status: int, error: str) -> bytes:
    return json.dumps(envelope(path, status, error)[1]).encode()


def _last_response(path: str, status: int, error: str) -> bytes:
    body = _error_body(path, status, error)
    head = (
        f"HTTP/1.1 {status} {HTTPStatus(status).phrase}\r\nContent-Type: application/json\r\n"
        f"Content-Length: {len(body)}\r\nConnection: close\r\n\r\n"
    )
    return head.encode() + body


class _Factory(HTTPFactory):  # type: ignore[misc]
    def buildProtocol(self, address: object) -> Any:  # noqa: N802
        if (
            MAX_SOCKETS
            and len({*self.reactor.getReaders(), *self.reactor.getWriters()}) >= MAX_SOCKETS
        ):
            return None  # Twisted then closes the connection
        protocol = super().buildProtocol(address)
        protocol.requestFactory = _Request
        return protocol


class HttpServer(Server):  # type: ignore[misc]
    """`run` returns on Ctrl-C or SIGTERM, and raises OSError if it cannot listen."""

    def __init__(
        self, application: object, host: str, port: int, ready: Callable[[], None]
    ) -> None:
        (endpoint,) = build_endpoint_description_strings(host=host, port=port)
        super().__init__(
            application,
            endpoints=[f"{endpoint}:backlog=1024"],
            request_buffer_size=1024 * 1024,
            ready_callable=ready,
        )
        self._listen_failure: OSError | None = None

    def run(self) -> None:
        super().run()
        if self._listen_failure:
            raise self._listen_failure

    def listen_success(self, port: Any) -> None:
        super().listen_success(port)
        port.factory = _Factory(self)  # Daphne has no option for its request class
        self.ws_factory.protocol = BoundedWebSocket

    def listen_error(self, failure: Any) -> None:
        self._listen_failure = getattr(failure.value, "socketError", OSError(failure.value))
        self.stop()
