import sys

import pytest
from websockets.exceptions import ConnectionClosedError
from websockets.sync.client import connect

from tests.process import Callboard

FRAMES = 1000  # 32 MB, more than any kernel buffers

# Sends a frame for each message that it is sent.
ECHO = """
import os, django
os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
django.setup()
from config.runtime.server.http import HttpServer

async def application(scope, receive, send):
    if scope["type"] == "http":
        await send({"type": "http.response.start", "status": 200})
        return await send({"type": "http.response.body"})
    await send({"type": "websocket.accept"})
    while (message := await receive())["type"] != "websocket.disconnect":
        if message["type"] == "websocket.receive":
            await send({"type": "websocket.send", "text": "x" * 32_000})

HttpServer(application, "127.0.0.1", int(os.environ["AGENT_PORT"]), ready=print).run()
"""


@pytest.mark.proof
def test_a_client_that_stops_reading_is_dropped_and_one_that_reads_is_not(tmp_path):
    with Callboard(tmp_path, command=(sys.executable, "-c", ECHO)) as server:
        url, options = f"ws://127.0.0.1:{server.port}/", {"proxy": None, "max_queue": 1}
        with connect(url, **options) as stalled, connect(url, **options) as reader:

            def ask_without_reading():
                for _ in range(FRAMES):
                    stalled.send("more")
                    reader.send("more")
                    reader.recv(10)
                for _ in range(FRAMES):
                    stalled.recv(10)

            with pytest.raises(ConnectionClosedError):
                ask_without_reading()
            reader.send("more")
            assert reader.recv(10)
        assert "Traceback" not in server.output
