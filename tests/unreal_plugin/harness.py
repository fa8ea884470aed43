"""The installed plugin in an editor process of its own, and a person at the dashboard."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

from tests.plugin import Plugin
from tests.unreal_plugin.sample import LEVEL_JSON

WAITING = "awaiting_approval"


def eventually(condition, seconds=30):
    """The first true value that `condition` gives."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.015)
    return value


class EditorProcess:
    """Any method of the stand-in's `Editor` can be called on it, and runs on its game thread."""

    def __init__(self, project_file, url, *switches):
        self.project_file, self.url, self.switches = project_file, url, switches

    def start(self, level=LEVEL_JSON):
        level_file = self.project_file.with_name("level.json")
        level_file.write_text(json.dumps(level), encoding="utf-8")
        script = Path(__file__).with_name("editor_main.py")
        self.process = subprocess.Popen(
            [sys.executable, "-I", "-S", script, self.project_file, level_file, *self.switches],
            env=os.environ | {"CALLBOARD_URL": self.url, "CALLBOARD_TOKEN": ""},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        return self

    def __getattr__(self, method):
        def call(*args, **kwargs):
            print(json.dumps([method, args, kwargs]), file=self.process.stdin, flush=True)
            answer = json.loads(self.process.stdout.readline())
            assert "error" not in answer, answer["error"]
            return answer["value"]

        return call

    def said(self, pattern):
        """Wait for a line in the Output Log."""
        return eventually(lambda: re.search(pattern, "\n".join(self.log())))

    def quit(self):
        """Close the editor as an artist would, and return its exit code."""
        try:
            self.process.communicate(timeout=20)
            return self.process.returncode
        finally:
            self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()
        self.process.stdout.close()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        """Whatever the test was about, the plugin must have kept to the rules."""
        if self.process.poll() is not None:
            return self.kill()
        try:
            print(*self.log(), sep="\n")  # pytest shows it if the test failed
            assert self.off_thread_calls() == []
            assert self.game_thread_network_calls() == []
            assert [line for line in self.log() if line.startswith("Error")] == []
        finally:
            code = self.quit()
        assert code == 0
        return None


class Desk(Plugin):
    """Asks for edits in one editor and approves them, over REST."""

    unsent = ()
    """The fields of an actor that its plugin does not describe."""

    def __init__(self, server, editor_id):
        super().__init__(lambda path, body: server.http.post(path, json=body), server.http.get)
        self.http, self.editor_id = server.http, editor_id

    @classmethod
    def of(cls, server, editor):
        return cls(server, editor.said(r"Connected to \S+ as (\S+)\.")[1])

    def ask(self, prompt, **extra):
        request = {"prompt": prompt, "mode": "agent", "editorId": self.editor_id, **extra}
        return self.ok("/v1/session/start", request)["decision"]

    def propose(self, *actions):
        """Submit exact actions. They wait for approval."""
        body = {"editorId": self.editor_id, "actions": actions, "mode": "chat", "overLimit": "ask"}
        return self.ok("/v1/session/propose", body)["decision"]

    def together(self, *actions):
        """Approve the last action first, so that the editor gets them all as one batch."""
        session = self.propose(*actions)
        for index in reversed(range(len(session["steps"]))):  # the last steps may be notes
            answer = {"sessionId": session["sessionId"], "actionIndex": index, "approved": True}
            self.post("/v1/session/approve", answer)
        return self.finish(session)

    def settled(self, session):
        """The session once it has ended or needs a person."""

        def at_rest():
            now = self.resume(session)
            return now["status"] != "ready_to_execute" and now

        return eventually(at_rest)

    def finish(self, session):
        """Approve each action, but never answer for one whose outcome is unknown."""
        while (session := self.settled(session))["status"] == WAITING:
            assert session["nextActionState"] == "pending", session["message"]
            self.approve(session, session["nextActionIndex"])
        return session

    def do(self, prompt, **extra):
        session = self.finish(self.ask(prompt, **extra))
        assert session["status"] == "completed", session["message"]
        assert session["message"].startswith("Done"), "nothing was planned"
        return session

    def undo(self, session, **extra):
        answer = self.ok("/v1/session/undo", {"sessionId": session["sessionId"], **extra})
        return self.finish(answer["decision"])

    def info(self):
        return self.get(f"/v1/editors/{self.editor_id}").json()["editor"]

    def level(self):
        return self.get(f"/v1/editors/{self.editor_id}/level").json()

    def actors(self):
        """Without their GUIDs, as the stand-in lists them."""
        return [{k: v for k, v in actor.items() if k != "guid"} for actor in self.level()["actors"]]

    def sees(self, editor):
        """Wait until Callboard has the editor's actors and selection as they are."""
        sent = ({k: v for k, v in a.items() if k not in self.unsent} for a in editor.actors())
        truth = {actor["name"]: actor for actor in sent}
        eventually(lambda: {actor["name"]: actor for actor in self.actors()} == truth)
        eventually(lambda: self.info()["selection"] == editor.selection())

    def actor(self, label):
        return next((a for a in self.level()["actors"] if a["label"] == label), None)
