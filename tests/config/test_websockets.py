import asyncio
import threading

import pytest
from asgiref.sync import async_to_sync
from asgiref.testing import ApplicationCommunicator
from channels.generic.websocket import AsyncWebsocketConsumer
from django.urls import path

from config.models import Token
from config.runtime.server.channel_layer import ThreadSafeChannelLayer
from config.websockets import guarded_router

pytestmark = pytest.mark.django_db(transaction=True)


class Greeter(AsyncWebsocketConsumer):
    async def connect(self):
        await self.accept(self.scope["user"].username)


@async_to_sync
async def caller_of(route="/ws/greet", **headers):
    """The name of the user whose handshake was accepted, or None."""
    headers = [(k.encode(), v.encode()) for k, v in {"host": "localhost:4317", **headers}.items()]
    scope = {"type": "websocket", "path": route, "headers": headers, "client": ["127.0.0.1", 1]}
    socket = ApplicationCommunicator(guarded_router([path("ws/greet", Greeter.as_asgi())]), scope)
    await socket.send_input({"type": "websocket.connect"})
    answer = await socket.receive_output(10)
    socket.stop()
    return answer.get("subprotocol")


def test_a_websocket_passes_the_same_guards_as_http():
    assert caller_of() == caller_of(origin="http://localhost:4317") == "owner"
    assert caller_of(origin="http://other.example") is None
    assert caller_of(host="other.example") is None
    assert caller_of("/ws/unknown") is None


def test_beyond_loopback_a_websocket_needs_a_token_or_a_login(settings, owner, client):
    settings.CALLER_IS_OWNER = False
    client.force_login(owner)
    assert caller_of() is None
    assert caller_of(authorization="Bearer wrong") is None
    assert caller_of(authorization=f"Bearer {Token.objects.issue(owner)}") == "owner"
    assert caller_of(cookie=f"callboard_session={client.session.session_key}") == "owner"


def test_a_message_from_another_thread_wakes_its_receiver():
    async def listen():
        layer = ThreadSafeChannelLayer()
        channel = await layer.new_channel()
        await layer.group_add("viewers", channel)
        threading.Timer(0.05, asyncio.run, [layer.group_send("viewers", {"type": "frame"})]).start()
        return await asyncio.wait_for(layer.receive(channel), 10)

    # In debug mode asyncio raises when its loop is touched from the wrong thread.
    assert asyncio.run(listen(), debug=True) == {"type": "frame"}
