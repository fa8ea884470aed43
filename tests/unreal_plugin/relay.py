"""A loopback relay between the plugin and the server, which loses what a test tells it to."""

import contextlib
import json
import threading
from http.client import HTTPConnection, HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Relay(ThreadingHTTPServer):
    """A kind of request is the last part of its route: `claim`, `results` or `level`."""

    def __init__(self, server):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.upstream = server.port
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.lose_requests = set()  # kinds that never reach the server
        self.lose_replies = set()  # kinds that the server carries out, unheard
        self.hung = False
        self.lost, self.held = [], []
        self.requests = []  # (kind, request), noted before the server can act on it
        self.exchanges = []  # (kind, request, reply), heard or not
        self.closing = threading.Event()

    def replies(self, kind):
        return [reply for route, _, reply in self.exchanges if route == kind]

    def batches(self):
        return [reply["batch"] for reply in self.replies("claim") if reply.get("batch")]

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def relay(self):
        relay, kind = self.server, self.path.rpartition("/")[2]
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if relay.hung:
            relay.held.append(kind)
            relay.closing.wait()
        elif kind in relay.lose_requests:
            relay.lost.append(kind)
        else:
            with contextlib.suppress(OSError, HTTPException):  # either end may have been killed
                self.pass_on(kind, body)

    do_POST = do_PUT = do_PATCH = relay  # noqa: N815

    def pass_on(self, kind, body):
        relay = self.server
        relay.requests.append((kind, json.loads(body)))
        with contextlib.closing(HTTPConnection("127.0.0.1", relay.upstream)) as upstream:
            upstream.request(self.command, self.path, body, {"Content-Type": "application/json"})
            response = upstream.getresponse()
            reply = response.read()
        relay.exchanges.append((kind, json.loads(body), json.loads(reply)))
        if kind in relay.lose_replies:
            relay.lost.append(kind)
            return
        self.send_response(response.status)
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *_):
        pass
