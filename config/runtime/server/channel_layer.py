"""Channels' in-memory layer, made safe to feed from views and tasks."""

import asyncio
import time
from collections.abc import Coroutine
from typing import Any

from channels.layers import InMemoryChannelLayer

_Message = dict[str, Any]


class ThreadSafeChannelLayer(InMemoryChannelLayer):  # type: ignore[misc]
    """Its queues belong to the server's loop, which sleeps through a put from another thread."""

    _loop: asyncio.AbstractEventLoop | None = None
    _next_sweep = 0.0

    async def new_channel(self, prefix: str = "specific.") -> str:
        self._loop = asyncio.get_running_loop()
        return str(await super().new_channel(prefix))

    async def send(self, channel: str, message: _Message) -> None:
        await self._on_server_loop(super().send(channel, message))

    async def group_send(self, group: str, message: _Message) -> None:
        await self._on_server_loop(super().group_send(group, message))

    async def group_add(self, group: str, channel: str) -> None:
        await self._on_server_loop(super().group_add(group, channel))

    async def group_discard(self, group: str, channel: str) -> None:
        await self._on_server_loop(super().group_discard(group, channel))

    async def _on_server_loop(self, call: Coroutine[object, object, None]) -> None:
        loop = self._loop
        if loop is None or not loop.is_running() or loop is asyncio.get_running_loop():
            await call
        else:
            await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(call, loop))

    def _clean_expired(self) -> None:
        # The base class sweeps every channel on every receive.
        if (now := time.monotonic()) >= self._next_sweep:
            self._next_sweep = now + 1
            super()._clean_expired()
