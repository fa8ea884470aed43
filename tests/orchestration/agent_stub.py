"""A real HTTP agent on loopback, whose answers a test writes."""

import contextlib
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Raw(NamedTuple):
    """An answer sent as it is. The body is JSON data, bytes, or a generator of bytes."""

    body: object = b""
    status: int = 200
    headers: dict | None = None


class AgentStub:
    """`with AgentStub(lambda call: {"keywords": ["moss"]}) as agent: ...`

    The handler is given each envelope, and returns the `result` or a `Raw`. If it raises, the
    agent answers `failed`. A GET reaches it as `{"path": ...}` and is not listed in `calls`.
    """

    def __init__(self, handler=lambda call: {}):
        self.handler = handler
        self.calls = []
        self.headers = []
        self.stopped = threading.Event()
        self._connections = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Request)
        self._server.stub = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/execute_agent"

    def stop(self):
        """Die as a killed process does: calls in flight are cut off. A handler may call this."""
        if self.stopped.is_set():
            return
        self._server.shutdown()
        self._server.server_close()
        for connection in self._connections:
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        self.stopped.set()

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stop()


class _Request(BaseHTTPRequestHandler):
    def do_POST(self):
        call = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.stub.headers.append(self.headers)
        self.server.stub.calls.append(call)
        self._answer(call)

    def do_GET(self):
        self._answer({"path": self.path})

    def _answer(self, call):
        stub = self.server.stub
        stub._connections.append(self.connection)
        envelope = {"task_id": call.get("task_id"), "result": None, "error": None}
        try:
            answer = stub.handler(call)
        except Exception as error:
            cause = {"code": "EXECUTION_ERROR", "message": str(error)}
            answer = Raw(envelope | {"status": "failed", "error": cause}, 500)
        if not isinstance(answer, Raw):
            answer = Raw(envelope | {"status": "success", "result": answer})
        with contextlib.suppress(OSError):
            self._send(answer)

    def _send(self, answer):
        body = answer.body
        if isinstance(body, dict | list):
            body = json.dumps(body).encode()
        self.send_response(answer.status)
        for name, value in {"Content-Type": "application/json", **(answer.headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in [body] if isinstance(body, bytes) else body:
            self.wfile.write(chunk)

    def log_message(self, *_):
        pass
