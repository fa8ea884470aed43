"""Hands each tick to this process's viewers, so the layer carries it once for all of them."""

import asyncio
import contextlib
import logging
from collections.abc import Iterator

from asgiref.sync import sync_to_async
from channels.layers import get_channel_layer

from avatar import presence
from avatar.ticking import SHORTEST_GAP_SECONDS, Moment, group_of

_logger = logging.getLogger(__name__)
_relays: dict[str, "_Relay"] = {}


@contextlib.contextmanager
def subscribe(avatar_id: str) -> Iterator[asyncio.Queue[Moment]]:
    """A queue that holds only the latest moment: a slow viewer skips, and nobody waits for it."""
    if avatar_id not in _relays:
        _relays[avatar_id] = _Relay(avatar_id)
    relay = _relays[avatar_id]
    inbox: asyncio.Queue[Moment] = asyncio.Queue(maxsize=1)
    relay.inboxes.add(inbox)
    try:
        yield inbox
    finally:
        relay.inboxes.remove(inbox)
        if not relay.inboxes:
            _relays.pop(avatar_id).task.cancel()


class _Relay:
    def __init__(self, avatar_id: str) -> None:
        self._avatar_id = avatar_id
        self._group = group_of(avatar_id)
        self._layer = get_channel_layer()
        self.inboxes: set[asyncio.Queue[Moment]] = set()
        self.task = asyncio.create_task(self._run())

    async def _run(self) -> None:
        while True:
            try:
                await self._listen()
            except Exception as error:  # the errors of the layer and cache depend on their back end
                _logger.warning("The viewers of %s are cut off: %r", self._avatar_id, error)
                await asyncio.sleep(presence.RENEW_SECONDS)

    async def _listen(self) -> None:
        channel = await self._layer.new_channel()
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._stay_present(channel))
                tasks.create_task(self._hand_out(channel))
        finally:
            with contextlib.suppress(Exception):  # it must not replace a cancellation
                await self._layer.group_discard(self._group, channel)

    async def _stay_present(self, channel: str) -> None:
        while True:
            await self._layer.group_add(self._group, channel)  # membership expires too
            await sync_to_async(presence.announce)(self._avatar_id)
            await asyncio.sleep(presence.RENEW_SECONDS)

    async def _hand_out(self, channel: str) -> None:
        last = 0
        while True:
            moment: Moment = (await self._layer.receive(channel))["moment"]
            # After a stall, each of several workers sends one. `abs` allows for a clock set back.
            if abs(moment["at"] - last) < SHORTEST_GAP_SECONDS * 1000:
                continue
            last = moment["at"]
            for inbox in self.inboxes:
                if inbox.full():
                    inbox.get_nowait()
                inbox.put_nowait(moment)
