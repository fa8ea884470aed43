"""Plays the Unreal plugin, through the test client or against a real process."""


def rocks(count):
    return [f"Rock_{number}" for number in range(count)]


def edit(command, risk="low", names=("Rock",), **params):
    target = {"target": "byName", "actorNames": list(names)} if names else {}
    return {"command": f"scene.{command}", "params": {**target, **params}, "risk": risk}


def tags(count):
    return [edit("addActorTag", tag=f"Tag{number}") for number in range(count)]


class Plugin:
    """`post(path, body)` returns a response. Each call here returns what the plugin reads."""

    def __init__(self, post, get=None):
        self.post, self.get = post, get

    def ok(self, path, body=None):
        response = self.post(path, body or {})
        assert response.status_code == 200, response.json()
        return response.json()

    def task(self, prompt, selection=("Rock",), **extra):
        return {"prompt": prompt, "context": {"selection": list(selection)}, **extra}

    def plan(self, prompt, selection=("Rock",), **extra):
        return self.ok("/v1/task/plan", self.task(prompt, selection, **extra))["plan"]

    def start(self, prompt, selection=("Rock",), mode="agent", **extra):
        body = self.task(prompt, selection, mode=mode, **extra)
        return self.ok("/v1/session/start", body)["decision"]

    def result(self, session, action=0, ok=True, **extra):
        result = {"actionIndex": action, "ok": ok, **extra}
        return {"sessionId": session["sessionId"], "result": result}

    def report(self, session, action=0, ok=True, **extra):
        return self.ok("/v1/session/next", self.result(session, action, ok, **extra))["decision"]

    def approval(self, session, action=0, approved=True, **extra):
        body = {"sessionId": session["sessionId"], "actionIndex": action, "approved": approved}
        return body | extra

    def approve(self, session, action=0, approved=True, **extra):
        body = self.approval(session, action, approved, **extra)
        return self.ok("/v1/session/approve", body)["decision"]

    def resume(self, session, **extra):
        body = {"sessionId": session["sessionId"], **extra}
        return self.ok("/v1/session/resume", body)["decision"]

    def new_chat(self):
        return self.ok("/v1/chats")["chat"]["id"]

    def said(self, chat):
        history = self.get(f"/v1/chats/{chat}/history").json()["history"]
        return [entry["payload"]["displayText"] for entry in history]


def plugin_of(server):
    return Plugin(lambda path, body: server.http.post(path, json=body), server.http.get)
