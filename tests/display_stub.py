"""A stand-in for an AIFace display: a websocket server on loopback that answers every frame."""

import contextlib
import json
import queue
import threading

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve


class DisplayStub:
    def __init__(self, port=0):
        self.callers = []
        self._frames = queue.Queue()
        self._server = serve(self._answer, "127.0.0.1", port, close_timeout=1)
        self.port = self._server.socket.getsockname()[1]
        self.url = f"ws://127.0.0.1:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        for caller in self.callers:
            caller.close()

    def next_frame(self):
        return self._frames.get(timeout=30)

    def _answer(self, caller):
        self.callers.append(caller)
        with contextlib.suppress(ConnectionClosed):
            for text in caller:
                self._frames.put(json.loads(text))
                for _ in range(20):  # enough to fill a queue that nobody reads
                    caller.send('{"status": "ok"}')
