"""Tells open pages that something changed. They fetch the news themselves, as their own user."""

import asyncio
import logging
import threading
import time
from typing import Any

from channels.generic.websocket import AsyncJsonWebsocketConsumer
from channels.layers import get_channel_layer

_GROUP = "pages"
_PAUSE_SECONDS = 0.1

_logger = logging.getLogger(__name__)


class LiveConsumer(AsyncJsonWebsocketConsumer):  # type: ignore[misc]
    groups = [_GROUP]

    async def connect(self) -> None:
        await self.accept()
        await self.send_json({"topic": "resync"})

    async def receive(self, *_: object, **__: object) -> None:
        """Pages only listen."""

    async def changed(self, event: dict[str, Any]) -> None:
        await self.send_json({"topic": event["topic"]})


class _Publisher:
    """Sends from a thread of its own, so that no reply waits on it and a burst is one message."""

    def __init__(self) -> None:
        self._topics: set[str] = set()
        self._news = threading.Condition()
        self._thread: threading.Thread | None = None

    def publish(self, topic: str) -> None:
        with self._news:
            self._topics.add(topic)
            self._news.notify()
            if self._thread is None:
                self._thread = threading.Thread(target=self._run, name="live", daemon=True)
                self._thread.start()

    def _run(self) -> None:
        loop = asyncio.new_event_loop()
        while True:
            with self._news:
                self._news.wait_for(lambda: self._topics)
                topics, self._topics = self._topics, set()
            for topic in topics:
                message = {"type": "changed", "topic": topic}
                try:
                    loop.run_until_complete(get_channel_layer().group_send(_GROUP, message))
                except Exception as error:  # the layer's errors depend on its back end
                    _logger.warning("Open pages missed an update: %s", error)
            time.sleep(_PAUSE_SECONDS)


publish = _Publisher().publish
