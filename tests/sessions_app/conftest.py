from uuid import uuid4

import pytest

from tests.level import LEVEL_JSON
from tests.plugin import Plugin
from tests.provider_stub import ProviderStub


class Sandbox(Plugin):
    """Each call returns once the sandbox has run whatever the call made ready."""

    def __init__(self, api, capture):
        def post(path, body):
            with capture(execute=True):
                return api.post(path, body)

        super().__init__(post, api.get)

    def ask(self, prompt, selection=(), **extra):
        return self.resume(self.start(prompt, selection, **{"editorId": "sandbox", **extra}))

    def finish(self, session):
        while (session := self.resume(session))["status"] == "awaiting_approval":
            self.approve(session, session["nextActionIndex"])
        return session

    def undo(self, session):
        return self.post("/v1/session/undo", {"sessionId": session["sessionId"]})

    def level(self, editor="sandbox"):
        level = self.get(f"/v1/editors/{editor}/level").json()
        del level["ok"]
        return level

    def actor(self, label, editor="sandbox"):
        return next((a for a in self.level(editor)["actors"] if a["label"] == label), None)


class Desk(Sandbox):
    """Plays an editor that registers its level and claims its work."""

    def __init__(self, api, capture):
        super().__init__(api, capture)
        self.api = api
        self.register()

    def register(self, **extra):
        body = {"project": "Harbour", "level": LEVEL_JSON, **extra}
        assert self.api.put("/v1/editors/desk", body).status_code == 200

    def info(self):
        return self.get("/v1/editors/desk").json()["editor"]

    def bench(self, **values):
        return next(a for a in LEVEL_JSON["actors"] if a["label"] == "Bench") | values

    def change(self, **changes):
        return self.api.patch("/v1/editors/desk/level", {"mapName": "L_HarbourYard", **changes})

    def ask(self, prompt, selection=(), **extra):
        return super().ask(prompt, selection, editorId="desk", **extra)

    def claim(self, claim_id=None):
        return self.ok("/v1/editors/desk/claim", {"claimId": claim_id or uuid4().hex})["batch"]

    def send(self, batch, outcome="applied", **extra):
        ids = {key: batch[key] for key in ("claimId", "sessionId")}
        return self.post("/v1/editors/desk/results", {**ids, "outcome": outcome, **extra})

    def finish(self, batch, outcome="applied", **extra):
        return self.send(batch, outcome, **extra).json()["decision"]

    def settle(self, session, answer):
        body = {"sessionId": session["sessionId"], "answer": answer}
        return self.ok("/v1/session/settle", body)["decision"]


@pytest.fixture
def desk(api, django_capture_on_commit_callbacks):
    return Desk(api, django_capture_on_commit_callbacks)


@pytest.fixture
def sandbox(api, django_capture_on_commit_callbacks):
    return Sandbox(api, django_capture_on_commit_callbacks)


@pytest.fixture
def plugin(api):
    return Plugin(api.post, api.get)


@pytest.fixture
def scripted(plugin, settings):
    """Starts a session whose plan comes from a model."""
    with ProviderStub() as stub:
        settings.LOCAL_BASE_URL = stub.url

        def start(actions, *stops, checks=(), **extra):
            plan = {"summary": "Harmless.", "steps": ["Apply."], "actions": actions}
            stub.say(plan | {"checks": checks} | ({"stopConditions": stops} if stops else {}))
            return plugin.start("prepare the scene for review", model="stub-model", **extra)

        yield start
