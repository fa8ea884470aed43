"""Groups that span processes: each keeps its own members, and Redis pub/sub carries the messages.

With channels-redis a websocket cannot open while Redis is away, and nobody learns that messages
were lost.
"""

import asyncio
import json
import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from redis import Redis, RedisError

from config.runtime.server.channel_layer import ThreadSafeChannelLayer
from config.runtime.studio.link import link

_Message = dict[str, Any]

_QUIET_SECONDS = 1


class SharedChannelLayer(ThreadSafeChannelLayer):
    def __init__(self, after_outage: Mapping[str, _Message]) -> None:
        """`after_outage` is what to tell each group once it may have missed something."""
        super().__init__()
        self._after_outage = after_outage
        # Pub/sub ignores the database number, which may be all that separates two studios.
        self._prefix = f"callboard:{link().client.get_connection_kwargs().get('db', 0)}:"
        threading.Thread(target=self._listen, name="channel layer", daemon=True).start()

    async def group_send(self, group: str, message: _Message) -> None:
        try:
            await asyncio.to_thread(self._publish, group, message)
        except RedisError:
            await super().group_send(group, message)  # this process's members can still hear

    def _publish(self, group: str, message: _Message) -> None:
        with link().use() as redis:
            redis.publish(self._prefix + group, json.dumps(message))

    def _listen(self) -> None:
        while True:
            link().wait_until_up()
            with suppress(RedisError), link().use() as redis:
                self._follow(redis)

    def _follow(self, redis: Redis) -> None:
        outages = link().outages
        with redis.pubsub() as subscription:
            subscription.psubscribe(f"{self._prefix}*")
            while link().outages == outages:
                heard = subscription.get_message(timeout=_QUIET_SECONDS)
                if heard is None:
                    redis.ping()  # a host that vanished is as silent as an idle one
                elif heard["type"] == "pmessage":
                    self._deliver(
                        heard["channel"].decode().removeprefix(self._prefix), heard["data"]
                    )
                elif outages:
                    for group, message in self._after_outage.items():
                        self._publish(group, message)

    def _deliver(self, group: str, data: bytes) -> None:
        if group in self.groups and self._loop and self._loop.is_running():
            sending = super().group_send(group, json.loads(data))
            asyncio.run_coroutine_threadsafe(sending, self._loop)
