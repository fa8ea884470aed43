"""Watches the assistant's face as a page does, connecting again whenever its socket closes."""

import contextlib
import threading

from websockets.exceptions import WebSocketException
from websockets.sync.client import connect


class Viewer:
    def __init__(self, url, headers):
        self.frames = 0
        self._url, self._headers = f"ws{url.removeprefix('http')}/ws/avatars/default", headers
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._closed.set()
        self._thread.join()

    def _watch(self):
        while not self._closed.wait(0.2):
            with (
                contextlib.suppress(OSError, WebSocketException),
                connect(self._url, additional_headers=self._headers, proxy=None) as socket,
            ):
                while not self._closed.is_set():
                    with contextlib.suppress(TimeoutError):
                        # Only a tick sends these; the greeting and the scene need no worker.
                        self.frames += "apply_mutations" in socket.recv(0.5)
