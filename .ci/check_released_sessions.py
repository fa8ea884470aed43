"""Sessions that release 0.1.0 left in any state are finished and undone by today's code.

`pytest -n0 .ci/check_released_sessions.py`. That release's code comes from the git history, which
a user's copy may lack.
"""

import io
import subprocess
import sys
import zipfile
from pathlib import Path
from uuid import uuid4

import pytest

from tests.plugin import plugin_of
from tests.process import Callboard
from tests.services import wait_for

CHECKOUT = Path(__file__).resolve().parent.parent
RELEASE = "9a8455e"
WAITING, READY = "awaiting_approval", "ready_to_execute"
LIFT = "move {0} up 50 then rotate {0} yaw 90"
STATES = ("waiting", "half-run", "finished", "undone", "undo-waiting")
OF_AN_EDITOR = (*STATES, "approved", "claimed", "unknown")
SANDBOX_ACTORS = dict(
    zip(STATES, ("Bench", "Statue", "Crate_01", "Crate_02", "Crate_03"), strict=True)
)
# Each has actors of its own, so that they can be undone in any order.
EDITS = (
    "delete Fence_01",
    "create 3 point lights",
    "duplicate Rock_Small 2 times",
    "rename Table to Desk",
    "apply M_Gold to Pillar_A",
    "arrange the barrels in a circle with radius 400",
    "set the sun intensity to 3",
)


class Driver:
    """A person, and the editors that take their work."""

    def __init__(self, server):
        self.http, self.plugin = server.http, plugin_of(server)

    def start(self, editor, prompt):
        session = self.plugin.start(
            prompt, (), "chat", editorId=editor, chatId=self.plugin.new_chat()
        )
        assert session["status"] == WAITING, session["message"]
        return session

    def approve(self, session):
        now = self.plugin.resume(session)
        return self.plugin.approve(now, now["nextActionIndex"], revision=now["revision"])

    def claim(self, editor, key):
        return self.plugin.ok(f"/v1/editors/{editor}/claim", {"claimId": key})["batch"]

    def report(self, editor, batch, outcome="applied"):
        result = {key: batch[key] for key in ("claimId", "sessionId")} | {"outcome": outcome}
        self.plugin.ok(f"/v1/editors/{editor}/results", result)

    def step(self, editor, session):
        if self.plugin.resume(session)["status"] == WAITING:
            self.approve(session)
        if editor == "sandbox":
            wait_for(lambda: self.plugin.resume(session)["status"] != READY, "the sandbox")
        else:
            self.report(editor, self.claim(editor, str(uuid4())))

    def finish(self, editor, session):
        while (now := self.plugin.resume(session))["status"] in (WAITING, READY):
            self.step(editor, session)
        assert (now["status"], now["differences"]) == ("completed", []), now["message"]

    def undo(self, session):
        body = {"sessionId": session["sessionId"], "mode": "chat"}
        return self.plugin.ok("/v1/session/undo", body)["decision"]

    def actors(self, editor):
        level = self.http.get(f"/v1/editors/{editor}/level").raise_for_status().json()
        return {actor["label"]: actor for actor in level["actors"]}

    def pose(self, editor, label):
        actor = self.actors(editor)[label]
        return actor["location"][2], actor["rotation"][1]

    def leave(self, editor, prompt, state):
        """A session in that state, and its undo if it has one."""
        session, undo = self.start(editor, prompt), None
        if state == "half-run":
            self.step(editor, session)
        elif state in ("approved", "claimed", "unknown"):
            self.approve(session)
            batch = state != "approved" and self.claim(editor, "old")
            if state == "unknown":
                self.report(editor, batch, "unknown")
        elif state != "waiting":
            self.finish(editor, session)
            undo = None if state == "finished" else self.undo(session)
            if state == "undone":
                self.finish(editor, undo)
        return session, undo


class Upgraded(Driver):
    def __init__(self, folder, code):
        command = (sys.executable, "-c", "from config.cli import main; main()")
        with Callboard(folder, {"PYTHONPATH": code, "AGENT_CLAIM_TIMEOUT": 3600}, command) as old:
            assert "/v1/session/propose" not in old.http.get("/v1/schema").json()["paths"]
            super().__init__(old)
            self._fill()
        self.server = Callboard(folder, {"AGENT_CLAIM_TIMEOUT": 3600})
        super().__init__(self.server)

    def _fill(self):
        self.original, self.left = self.actors("sandbox"), {}
        commands = self.http.get("/v1/editors/sandbox").json()["editor"]["commands"]
        level = self.http.get("/v1/editors/sandbox/level").json()
        body = {"project": "Harbour", "level": level, "commands": commands}
        for state in OF_AN_EDITOR:
            self.http.put(f"/v1/editors/{state}", json=body).raise_for_status()
            self.left[state, state] = self.leave(state, LIFT.format("Bench"), state)
        for state, label in SANDBOX_ACTORS.items():
            self.left["sandbox", state] = self.leave("sandbox", LIFT.format(label), state)
        self.waiting = [self.start("sandbox", prompt) for prompt in EDITS[3:]]
        self.http.put("/v1/editors/edits", json=body).raise_for_status()
        self.edits = [("sandbox", self.leave("sandbox", p, "finished")[0]) for p in EDITS[:3]]
        # These editors read nothing back, and without that a spawn has never had an undo.
        self.edits += [("edits", self.leave("edits", p, "finished")[0]) for p in EDITS[3:]]
        self.stock = self.plugin.start("move up 50 then rotate yaw 90")
        self.plugin.report(self.stock)
        sessions = [each for pair in self.left.values() for each in pair if each]
        sessions += [*self.waiting, *(session for _, session in self.edits), self.stock]
        self.decisions = [self.plugin.resume(session) for session in sessions]
        self.levels = {editor: self.actors(editor) for editor in ("sandbox", *OF_AN_EDITOR)}


@pytest.fixture(scope="module")
def today(tmp_path_factory):
    code = tmp_path_factory.mktemp("release")
    archive = subprocess.check_output(["git", "archive", "--format=zip", RELEASE], cwd=CHECKOUT)
    zipfile.ZipFile(io.BytesIO(archive)).extractall(code)
    upgraded = Upgraded(tmp_path_factory.mktemp("data"), code)
    with upgraded.server:
        yield upgraded
        assert "Traceback" not in upgraded.server.output


def kept(old, new):
    """The new answer without the fields that it has gained."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: kept(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(kept, old, new))
    return new


def test_every_session_and_level_reads_as_it_did_and_has_its_page(today):
    for old in today.decisions:
        assert kept(old, today.plugin.resume(old)) == old
        assert today.http.get(f"/sessions/{old['sessionId']}").status_code == 200
    for editor, old in today.levels.items():
        assert kept(old, today.actors(editor)) == old


@pytest.mark.parametrize(
    ("editor", "state"), [*((s, s) for s in OF_AN_EDITOR), *(("sandbox", s) for s in STATES)]
)
def test_a_session_runs_once_and_is_undone(today, editor, state):
    label = SANDBOX_ACTORS[state] if editor == "sandbox" else "Bench"
    height, yaw = today.original[label]["location"][2], today.original[label]["rotation"][1]
    session, undo = today.left[editor, state]
    if state == "claimed":
        today.report(editor, today.claim(editor, "old"))
    if state == "unknown":
        # The move did run, so the editor's next snapshot shows it.
        bench = today.actors(editor)[label]
        bench["location"][2] += 50
        path = f"/v1/editors/{editor}/level"
        snapshot = {"mapName": today.http.get(path).json()["mapName"], "actors": [bench]}
        today.http.patch(path, json=snapshot).raise_for_status()
        today.plugin.ok("/v1/session/settle", {"sessionId": session["sessionId"], "answer": "ran"})
    if state == "undone":
        again = today.http.post("/v1/session/undo", json={"sessionId": session["sessionId"]})
        assert again.status_code == 409
        today.finish(editor, redo := today.undo(undo))
        session, undo = redo, None
    today.finish(editor, session)
    assert today.pose(editor, label) == pytest.approx((height + 50, yaw + 90))
    today.finish(editor, undo or today.undo(session))
    assert today.pose(editor, label) == pytest.approx((height, yaw))


def test_other_kinds_of_edit_run_and_are_undone(today):
    for session in today.waiting:
        today.finish("sandbox", session)
    assert "Desk" in today.actors("sandbox")
    for editor, session in [*today.edits, *(("sandbox", each) for each in today.waiting)]:
        today.finish(editor, today.undo(session))
    for editor in ("edits", "sandbox"):
        now = today.actors(editor)
        assert now.keys() == today.original.keys()
        for label in now.keys() - SANDBOX_ACTORS.values():
            assert kept(today.original[label], now[label]) == today.original[label]


def test_the_stock_plugin_finishes_its_session_and_undoes_it(today):
    assert today.plugin.report(today.stock, 1)["status"] == "completed"
    assert today.undo(today.stock)["status"] == WAITING
