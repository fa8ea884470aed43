"""One caller of each kind, on HTTP, websockets and MCP."""

import json
from collections.abc import Generator

from asgiref.sync import async_to_sync
from asgiref.testing import ApplicationCommunicator
from django.test import Client

from config.access.roles import Role, create_user
from config.api.errors import handle_exception
from config.mcp.admission import ADMISSION
from config.mcp.tools import TOOLS
from config.models import Token
from config.urls import websocket_urlpatterns
from config.websockets import guarded_router
from tests.plugin import Plugin

PASSWORD = "correct horse"


class Caller(Plugin):
    def __init__(self, user=None, **token):
        self.user = user
        self.secret = Token.objects.issue(user, **token) if user else ""
        self.headers = {"host": "127.0.0.1:4317"}
        if user:
            self.headers["authorization"] = f"Bearer {self.secret}"
        self.client = Client(headers=self.headers)
        super().__init__(lambda path, body=None: self.send("POST", path, body), self.client.get)

    def send(self, method, path, body=None, **extra):
        content = b"" if body is None else json.dumps(body)
        return self.client.generic(method, path, content, "application/json", **extra)

    def socket(self, path, peer="127.0.0.1", **headers):
        pairs = [(k.encode(), v.encode()) for k, v in (self.headers | headers).items()]
        scope = {"type": "websocket", "path": path, "headers": pairs, "client": [peer, 1]}
        return ApplicationCommunicator(guarded_router(websocket_urlpatterns), scope)

    @async_to_sync
    async def _handshake(self, path, options):
        socket = self.socket(path, **options)
        await socket.send_input({"type": "websocket.connect"})
        answer = await socket.receive_output(30)
        await socket.send_input({"type": "websocket.disconnect", "code": 1000})
        await socket.wait(30)
        return answer["type"]

    def connects(self, path="/ws/live", **options):
        return self._handshake(path, options) == "websocket.accept"

    def tool(self, name, arguments, client="a client"):
        """The outcome's status, as a route would give it, and the outcome. It skips the SDK."""
        scope = {}
        extra = {"asgi.scope": scope, "HTTP_USER_AGENT": client}
        response = self.send("POST", "/mcp", {"method": "tools/call"}, **extra)
        if ADMISSION not in scope:
            return response.status_code, response.json()
        try:
            result = TOOLS[name]._begin(arguments, scope[ADMISSION])
            return 200, _finished(result) if isinstance(result, Generator) else result
        except Exception as error:
            refusal = handle_exception(error, {"request": scope[ADMISSION].request})
            return refusal.status_code, refusal.data


def _finished(waiting):
    while True:
        try:
            next(waiting)
        except StopIteration as end:
            return end.value


class Team:
    def __init__(self):
        self.nobody = Caller()
        self.author = Caller(create_user("author", password=PASSWORD))
        self.deputy = Caller(self.author.user, name="deputy", agent=True)
        """An agent with a token on the author's account."""
        self.designer = Caller(create_user("designer", password=PASSWORD))
        self.agent = Caller(create_user("robot", Role.AGENT))
        self.approver = Caller(create_user("approver", Role.APPROVER, PASSWORD))
        self.admin = Caller(create_user("admin", Role.ADMIN, PASSWORD))
