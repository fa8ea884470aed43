"""Speaks to a server as the stock plugin does. An answer that is not the expected one is fatal."""

import json
from http.client import HTTPConnection, HTTPSConnection
from typing import Any
from urllib.parse import urlsplit

PROMPT = "move +250 on X"
# The stock plugin always names a model, and Agent Core refuses a request that does not.
_MODEL = {"provider": "local", "model": "rules-only"}
_CONTEXT = {
    "selectionNames": ["Crate_1"],
    "selection": [
        {
            "name": "Crate_1",
            "label": "Crate",
            "class": "StaticMeshActor",
            "location": {"x": 100.0, "y": 200.0, "z": 0.0},
            "rotation": {"pitch": 0.0, "yaw": 0.0, "roll": 0.0},
            "scale": {"x": 1.0, "y": 1.0, "z": 1.0},
        }
    ],
}


class WrongAnswer(Exception):
    pass


class Client:
    """One connection and one chat. httpx would add more to a latency than some routes take."""

    def __init__(self, url: str, token: str = "") -> None:
        self._headers = {"Content-Type": "application/json"}
        if token:
            self._headers["Authorization"] = f"Bearer {token}"
        address = urlsplit(url)
        connect = HTTPSConnection if address.scheme == "https" else HTTPConnection
        self._connection = connect(address.netloc, timeout=120)
        self.chat_id = self.call("POST", "/v1/chats", {})["chat"]["id"]
        self._task = {"prompt": PROMPT, "mode": "chat", "context": _CONTEXT, "chatId": self.chat_id}
        self._task |= _MODEL

    def send(self, method: str, path: str, body: object = None) -> bytes:
        encoded = None if body is None else json.dumps(body).encode()
        self._connection.request(method, path, encoded, self._headers)
        response = self._connection.getresponse()
        answer = response.read()
        if response.status != 200:
            raise WrongAnswer(f"{method} {path} answered {response.status}: {answer[:300]!r}")
        return answer

    def call(self, method: str, path: str, body: object = None) -> Any:
        return json.loads(self.send(method, path, body))

    def floor(self) -> None:
        self.call("POST", "/v1/floor", self._task)

    def plan(self) -> None:
        answer = self.call("POST", "/v1/task/plan", self._task)
        if not answer["plan"]["actions"]:
            raise WrongAnswer(f"The plan has no actions: {answer}")

    def start(self, task: object = None) -> str:
        return self._step("start", task or self._task, "awaiting_approval")

    def approve(self, session_id: str) -> None:
        body = {"sessionId": session_id, "chatId": self.chat_id, "actionIndex": 0, "approved": True}
        self._step("approve", body, "ready_to_execute")

    def report(self, session_id: str) -> None:
        result = {"actionIndex": 0, "ok": True, "message": "Modified 1 actor."}
        body = {"sessionId": session_id, "chatId": self.chat_id, "result": result}
        self._step("next", body, "completed")

    def history(self) -> None:
        self.send("GET", f"/v1/chats/{self.chat_id}/history?limit=50")

    def log(self) -> None:
        self.send("GET", "/v1/task/logs?limit=50")

    def _step(self, route: str, body: object, status: str) -> str:
        decision = self.call("POST", f"/v1/session/{route}", body)["decision"]
        if decision["status"] != status:
            raise WrongAnswer(f"{route} should leave the session {status}: {decision}")
        return decision["sessionId"]
