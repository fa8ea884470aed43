"""`/ws/avatars/{id}`: `hello`, `set_scene`, then `apply_mutations` on every tick."""

import asyncio
from typing import Any

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from django.http import Http404, QueryDict

from avatar import frames, relay, service
from avatar.ticking import Moment, capture


class FaceConsumer(AsyncWebsocketConsumer):  # type: ignore[misc]
    """What a viewer sends is ignored."""

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        self._stream: asyncio.Task[None] | None = None
        async with asyncio.TaskGroup() as self._tasks:
            await super().__call__(scope, receive, send)
            if self._stream:
                self._stream.cancel()

    async def connect(self) -> None:
        asked_for = self.scope["url_route"]["kwargs"]["avatar_id"]
        try:
            avatar = await database_sync_to_async(service.find)(asked_for)
        except Http404:
            await self.close()
            return
        first = capture(avatar)
        await self.accept()
        self._stream = self._tasks.create_task(self._show(avatar.id, first))

    async def _show(self, avatar_id: str, first: Moment) -> None:
        own_blinks = QueryDict(self.scope.get("query_string")).get("blinks") == "own"

        def drawn(moment: Moment) -> frames.Frames:
            return moment["own_blinks"] if own_blinks else moment["sampled_blinks"]

        with relay.subscribe(avatar_id) as inbox:
            await self.send(frames.hello(first["at"]))
            await self.send(drawn(first)["scene"])
            revision = first["revision"]
            while True:
                moment = await inbox.get()
                if moment["revision"] != revision:
                    revision = moment["revision"]
                    await self.send(drawn(moment)["scene"])
                await self.send(drawn(moment)["mutations"])
