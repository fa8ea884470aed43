"""Requests that meet on the same rows. SQLite takes turns; PostgreSQL can deadlock or collide."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.orchestration.composer.driving import tool
from tests.orchestration.conflicts.proposing import lift, proposal, request
from tests.process import free_port
from tests.proof.accounts import sign_up
from tests.proof.crowd import actor, level
from tests.services import Studio

pytestmark = pytest.mark.proof

RACERS = 8
ROUNDS = 4


class Racer:
    """Sends each request at the same moment as the others send theirs."""

    def __init__(self, number, http, line):
        self.number, self._http, self._line = number, http, line
        self.failures = []

    def send(self, method, path, body=None, *, together=True):
        if together:
            self._line.wait(120)
        answer = self._http.request(method, path, json=body or {})
        if answer.status_code >= 500:
            self.failures.append(f"{method} {path}: {answer.text}")
        return answer.json()

    def share_a_chat_and_the_sandbox(self, chat):
        """Not in step, so that starts, approvals, undos and the worker all cross."""
        task = {"prompt": "move up 5 then rotate yaw 9", "chatId": chat, "editorId": "sandbox"}
        task["context"] = {"selection": [actor(self.number)]}
        started = self.send("POST", "/v1/session/start", task, together=False)
        if decision := started.get("decision"):
            step = {"sessionId": decision["sessionId"], "approved": True}
            for index in (0, 1):
                self.send(
                    "POST", "/v1/session/approve", step | {"actionIndex": index}, together=False
                )
            self.send("POST", "/v1/session/undo", step, together=False)

    def create_the_same_things(self, name, endpoint):
        models = [{"provider": "local", "model": name}]
        agent = {"agent_id": name, "capabilities": [], "endpoint": endpoint}
        self.send("POST", "/v1/models/preferences", {"models": models})
        self.send("POST", "/v1/credentials/set", {"provider": "openai", "apiKey": f"key-{name}"})
        self.send("PUT", f"/v1/editors/{name}", {"project": "Quarry", "level": level([1, 2])})
        self.send("POST", "/v1/avatars", {"id": f"{name}-face"})
        self.send("POST", "/v1/characters", {"id": name, "name": name})
        self.send("POST", f"/v1/characters/{name}/messages", {"userId": "ada", "text": "hello"})
        self.send("POST", "/register_agent", agent | {"tools": [tool(f"{name}-own", "lit")]})
        self.send("POST", "/v1/tools", tool(f"{name}-new", "lit"))
        self.send("PUT", f"/v1/tools/{name}", tool(name, "lit"))
        self.send("PUT", f"/v1/goals/{name}", {"facts": ["lit"]})

    def decide_reviews_of_the_same_agents(self, name):
        rivals = [f"{name}-oak", f"{name}-iron"]
        options = [proposal(rival, actions=[lift(5, actor(1))]) for rival in rivals]
        answer = self.send("POST", "/execute_agent", request(*options, strategy="human"))
        review = (answer.get("result") or {}).get("review_id")
        self.send("POST", f"/v1/reviews/{review}/decide", {"proposalId": rivals[self.number % 2]})
        self.send("POST", "/execute_agent", request(*options, task_id=name))


def test_racing_requests_get_no_server_error(tmp_path, postgres, redis):
    with Studio(tmp_path, postgres.url, redis.url, webs=2, beats=0) as studio:
        admin = sign_up(studio, "admin")
        for web in studio.webs:
            web.http.headers.update(admin)
        http = studio.webs[0].http
        http.put("/v1/editors/sandbox/level", json=level(range(RACERS))).raise_for_status()
        chat = http.post("/v1/chats", json={}).json()["chat"]["id"]
        line, closed = threading.Barrier(RACERS), f"http://127.0.0.1:{free_port()}/"

        def race(number):
            racer = Racer(number, studio.webs[number % 2].http, line)
            for name in (f"round-{count}" for count in range(ROUNDS)):
                racer.create_the_same_things(name, closed)
                racer.decide_reviews_of_the_same_agents(name)
                for _ in range(3):
                    racer.share_a_chat_and_the_sandbox(chat)
            return racer.failures

        with ThreadPoolExecutor(RACERS) as pool:
            failures = Counter(text for each in pool.map(race, range(RACERS)) for text in each)
        assert failures == {}
        assert "deadlock" not in (postgres.folder / "server.txt").read_text("utf-8")
