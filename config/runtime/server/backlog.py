"""Daphne's websocket, with a limit on what may wait for a client that has stopped reading.

Daphne's `send` never waits: Twisted keeps whatever the kernel will not take. Its pings drop a
silent client in the end, but it never pings one that keeps writing.
"""

from typing import Any

from daphne.ws_protocol import WebSocketProtocol

_MAX_BACKLOG_BYTES = 256 * 1024


class _Backlog:
    """A Twisted producer: paused when the transport's buffer fills, resumed when it is empty."""

    def __init__(self) -> None:
        self.paused = False
        self.size = 0

    def pauseProducing(self) -> None:  # noqa: N802
        self.paused = True

    def resumeProducing(self) -> None:  # noqa: N802
        self.paused, self.size = False, 0

    def stopProducing(self) -> None:  # noqa: N802
        """The protocol hears of the lost connection itself."""


class BoundedWebSocket(WebSocketProtocol):  # type: ignore[misc]
    def onConnect(self, request: Any) -> Any:  # noqa: N802
        self._backlog = _Backlog()
        self.transport.unregisterProducer()  # the HTTP channel that took the handshake
        self.transport.registerProducer(self._backlog, True)
        return super().onConnect(request)

    def serverSend(self, content: str | bytes, binary: bool = False) -> None:  # noqa: N802
        if self.state in (self.STATE_CLOSING, self.STATE_CLOSED):
            return  # the application has yet to hear, and autobahn would raise
        if self._backlog.paused:
            self._backlog.size += len(content)
        if self._backlog.size > _MAX_BACKLOG_BYTES:
            self.dropConnection(abort=True)
        else:
            super().serverSend(content, binary)
