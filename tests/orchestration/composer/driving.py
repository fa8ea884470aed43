"""Asks for runs over HTTP, of the in-process `api` or of a real process."""

import time
from uuid import uuid4

RAISE_BARREL = {
    "command": "scene.modifyActor",
    "params": {
        "target": "byName",
        "actorNames": ["Barrel_01"],
        "deltaLocation": {"x": 0, "y": 0, "z": 50},
    },
}


def tool(tool_id, provides, requires="", cost=1, **fields):
    facts = {"capabilities": provides.split(), "requires": requires.split()}
    return {"tool_id": tool_id, "cost": cost, **facts, **fields}


def called(agent):
    return [call["parameters"]["tool_id"] for call in agent.calls]


def until(look):
    deadline = time.monotonic() + 60
    while not (seen := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)
    return seen


class Composer:
    def __init__(self, get, post):
        self.get, self.post = get, post

    @classmethod
    def of(cls, server):
        return cls(server.http.get, lambda path, body=None: server.http.post(path, json=body or {}))

    def register(self, agent_id, agent, *tools):
        body = {"agent_id": agent_id, "capabilities": [], "endpoint": agent.url, "tools": tools}
        answer = self.post("/register_agent", body)
        assert answer.status_code == 201, answer.content

    def add(self, *tools):
        for each in tools:
            answer = self.post("/v1/tools", each)
            assert answer.status_code == 200, answer.content

    def send(self, task_goal=None, task_id=None, **parameters):
        parameters |= {"command_type": "compose_and_execute_tools", "task_goal": task_goal}
        body = {"task_id": task_id or str(uuid4()), "agent_id": "tool_composer"}
        return self.post("/execute_agent", body | {"parameters": parameters})

    def result(self, *args, **parameters):
        return self.send(*args, **parameters).json()["result"]

    def status(self, task_id):
        return self.get(f"/task_status/{task_id}").json()

    def ending(self, task_id):
        until(lambda: self.status(task_id).get("status") in ("success", "failed"))
        return self.status(task_id)
