import pytest

from tests.plugin import Plugin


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


@pytest.fixture
def sandbox(api, django_capture_on_commit_callbacks):
    return Sandbox(api, django_capture_on_commit_callbacks)
