"""A scriptable model provider on loopback, in OpenAI's, Gemini's and Anthropic's shapes.

    with ProviderStub() as stub:      # stub.url is a base URL for any provider
        stub.say({"actions": []}, "second answer")
        stub.call(find_actors={"query": "Crate"})
        stub.fail(429, "slow down", headers={"Retry-After": "0"})
        stub.hang()                   # this call and later ones wait for stub.release()

Scripted steps are used in order, and the last one repeats. With none, a call gets a 400.
"""

import contextlib
import json
import select
import threading
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class Received:
    method: str
    path: str
    headers: Message
    body: dict | None
    port: int


def completion(content, finish_reason="stop", **fields):
    turn = {"role": "assistant", "content": content, **fields}
    return {"choices": [{"message": turn, "finish_reason": finish_reason}]}


def generation(*parts, finish_reason="STOP"):
    parts = [{"text": part} if isinstance(part, str) else part for part in parts]
    return {"candidates": [{"content": {"parts": parts}, "finishReason": finish_reason}]}


def message(*blocks, stop_reason="end_turn"):
    blocks = [{"type": "text", "text": b} if isinstance(b, str) else b for b in blocks]
    return {"type": "message", "role": "assistant", "content": blocks, "stop_reason": stop_reason}


class ProviderStub:
    def __init__(self, models=("stub-model",), port=0):
        self.models = list(models)
        """What `GET /models` lists. Set it to None to script that route too."""
        self.requests = []
        self.hung_up = threading.Event()
        """Set when a caller closes a connection that was hanging or dripping."""
        self._steps = []
        self._last = None
        self._arrived = threading.Condition()
        self._released = threading.Event()
        self._server = _Server(("127.0.0.1", port), _Handler)
        self._server.stub = self
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.release()
        self._server.shutdown()
        self._server.server_close()

    def say(self, *answers):
        """Answer as the model, a call each. Anything but text is sent as JSON text."""
        for answer in answers:
            text = answer if isinstance(answer, str) else json.dumps(answer)
            self._steps.append(lambda call, text=text: call.say(text))

    def call(self, **arguments_by_tool):
        """Call these tools in one turn."""
        self._steps.append(lambda call: call.use(arguments_by_tool))

    def reply(self, body, status=200, headers=None):
        """Send this very body: bytes, or a value to encode."""
        self._steps.append(lambda call: call.reply(body, status, headers))

    def fail(self, status, message="failed", headers=None, **error):
        self.reply({"error": {"message": message, **error}}, status, headers)

    def hang(self, then="released"):
        """Send nothing until `release`, then answer."""
        self._steps.append(lambda call: self._stall(call, b"") and call.say(then))

    def drip(self, start=b"HTTP/1.1 200 OK\r\nContent-Length: 99999\r\n\r\n"):
        """Send `start`, then a byte now and then, and never finish."""

        def step(call):
            call.close_connection = True
            call.wfile.write(start)
            self._stall(call, b"x")

        self._steps.append(step)

    def drop(self):
        """Close the connection without a word."""
        self._steps.append(lambda call: setattr(call, "close_connection", True))

    def release(self):
        self._released.set()

    def wait_for(self, count, timeout=20):
        """Block until that many requests have arrived."""
        with self._arrived:
            arrived = self._arrived.wait_for(lambda: len(self.requests) >= count, timeout)
        assert arrived, f"only {len(self.requests)} of {count} requests reached the provider"

    def _stall(self, call, filler):
        with contextlib.suppress(OSError):
            while not select.select([call.connection], [], [], 0.02)[0]:
                if self._released.is_set():
                    return True
                call.wfile.write(filler)
        call.close_connection = True
        self.hung_up.set()
        return False

    def _take(self, request):
        with self._arrived:
            self.requests.append(request)
            self._arrived.notify_all()
            if request.method == "GET" and self.models is not None:
                return lambda call: call.list_models(self.models)
            if self._steps:
                self._last = self._steps.pop(0)
            return self._last or (lambda call: call.reply({"error": "Nothing is scripted."}, 400))


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with contextlib.suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = json.loads(data) if data else None
        request = Received(self.command, self.path, self.headers, body, self.client_address[1])
        self.server.stub._take(request)(self)

    def do_GET(self):
        self.do_POST()

    def say(self, text):
        shape = {"generateContent": generation, "messages": message}.get(self.verb, completion)
        self.reply(shape(text))

    @property
    def verb(self):
        return self.path.replace(":", "/").rpartition("/")[2]

    def use(self, tools):
        turn = len(self.server.stub.requests)
        calls = [(f"call_{turn}_{name}", name, given) for name, given in tools.items()]
        if self.verb == "generateContent":
            self.reply(generation(*({"functionCall": {"name": n, "args": a}} for _, n, a in calls)))
        elif self.verb == "messages":
            blocks = ({"type": "tool_use", "id": i, "name": n, "input": a} for i, n, a in calls)
            self.reply(message(*blocks, stop_reason="tool_use"))
        else:
            written = ((i, n, a if isinstance(a, str) else json.dumps(a)) for i, n, a in calls)
            made = [
                {"id": i, "type": "function", "function": {"name": n, "arguments": a}}
                for i, n, a in written
            ]
            self.reply(completion(None, "tool_calls", tool_calls=made))

    def list_models(self, names):
        if "x-goog-api-key" in self.headers:
            methods = {"supportedGenerationMethods": ["generateContent"]}
            self.reply({"models": [{"name": f"models/{name}", **methods} for name in names]})
        else:
            self.reply({"data": [{"id": name} for name in names]})

    def reply(self, body, status=200, headers=None):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **(headers or {})}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        """Keep test output quiet."""
