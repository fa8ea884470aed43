"""The parts of the plugin that run off the game thread. Here `unreal` cannot even be imported."""

import importlib
import json
import queue
import re
import sys
import threading
import time
import types
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
import time_machine

from tests.process import free_port

CHECKOUT = Path(__file__).parents[2]
_package = sys.modules["background"] = types.ModuleType("background")
_package.__path__ = [str(CHECKOUT / "unreal_plugin/Callboard/Content/Python/callboard_editor")]
client, journal, link, outbox, options = (
    importlib.import_module(f"background.{name}")
    for name in ("client", "journal", "link", "outbox", "settings")
)


def rock(height):
    return {"name": "Rock", "location": [0, 0, height]}


def applied(*actors):
    return {"claimId": "one", "outcome": "applied", "actors": list(actors), "removed": []}


@pytest.fixture
def read(tmp_path, monkeypatch):
    def read(stored=None, project="Game", **variables):
        for name in ("CALLBOARD_URL", "CALLBOARD_TOKEN"):
            monkeypatch.setenv(name, variables.get(name, ""))
        if stored is not None:
            (tmp_path / "Callboard").mkdir(exist_ok=True)
            (tmp_path / "Callboard/settings.json").write_bytes(stored)
        return options.Settings.read("Mön Jeu", tmp_path / project, tmp_path)

    return read


@pytest.fixture
def box():
    box = outbox.Outbox({"project": "Game"})
    box.open_level("L_Yard", {"Rock": rock(0)}, {})
    for _ in ("the registration", "its actors"):
        box.delivered(box.take())
    return box


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_manuals_settings_file_is_read_and_the_environment_wins(read, encoding):
    manual = (CHECKOUT / "docs/unreal.md").read_text("utf-8")
    stored = re.search(r"```json\n(.*?)```", manual, re.S)[1].encode(encoding)
    assert (read(stored).url, read().token) == ("http://callboard.example:4317", "TOKEN")
    assert read(CALLBOARD_URL=" localhost:1/ ").url == "http://localhost:1"
    assert "TOKEN" not in repr(read())


@pytest.mark.parametrize("stored", [b"{", b"[]", b'{"adress": "x"}', b'{"token": "a\\nb"}'])
def test_a_bad_settings_file_is_refused_rather_than_ignored(read, stored):
    with pytest.raises(options.BadSetting, match=r"settings\.json|token"):
        read(stored)


def test_each_copy_of_a_project_keeps_an_id_of_its_own(read):
    assert read().editor_id == read().editor_id != read(project="Copy").editor_id
    assert re.fullmatch(r"M-n-Jeu-[0-9a-f]{10}", read().editor_id)


def test_a_snapshot_from_before_a_batch_never_follows_its_result(box):
    box.change([rock(10)])
    lost = box.take()
    box.report(applied(rock(60)))
    box.put_back(lost)
    result = box.take()
    box.delivered(result)
    assert result.route == "/results"
    assert box.take().body["actors"] == [rock(60)]


def test_changes_during_an_outage_are_sent_once_as_they_ended(box):
    for height in range(100):
        box.change([rock(height), {"name": "Brief"}])
    box.keep_only({"Rock"})
    box.select(["Rock", "Brief"])
    changes = {"actors": [rock(99)], "removed": ["Brief"], "selection": ["Rock"]}
    assert box.take().body == {"mapName": "L_Yard", **changes}


def test_a_large_level_is_registered_once_its_last_part_has_arrived(box):
    box.open_level("L_Big", {f"R{n}": {"name": f"R{n}"} for n in range(7000)}, {})
    to_come = []
    while not box.registered:
        box.put_back(box.take())  # each is lost once
        to_come.append((message := box.take()).body["actorsToCome"])
        box.delivered(message)
    assert to_come == [7000, 4000, 1000, 0]


def test_an_answer_follows_what_was_measured_for_it(box):
    box.answer({"questionId": "one"})
    box.set_assets({"ground": ["a hill"]})
    box.put_back(box.take())
    assert box.take().body["assets"] == {"ground": ["a hill"]}
    assert box.take().route == "/answers"


def test_a_map_opened_while_the_last_was_being_sent_is_registered_too(box):
    box.open_level("L_Cave", {}, {})
    on_its_way = box.take()
    box.open_level("L_Dock", {}, {})
    box.delivered(on_its_way)
    assert not box.registered
    assert box.take().body["level"]["mapName"] == "L_Dock"


def test_a_closed_journal_is_left_whole_for_the_next_connection(tmp_path):
    first = journal.Journal(tmp_path)
    first.write(applied())
    first.close()
    first.forget("one")
    with pytest.raises(OSError, match="closed"):
        first.write({"claimId": "one"})
    (tmp_path / "torn.json").write_bytes(b'{"claim')
    second = journal.Journal(tmp_path)
    assert second.entries() == [applied()]
    second.close()


def test_a_batch_expires_while_the_machine_sleeps():
    claimed = link.Claimed({"expiresInSeconds": 120})
    assert not claimed.expired
    with time_machine.travel(time.time() + 120):
        assert claimed.expired


@pytest.mark.parametrize(
    ("refusal", "resent"),
    [
        (client.Unreachable("gone"), applied(rock(50))),
        (client.Refused(401, "no token"), applied(rock(50))),
        (client.Refused(413, "too large"), {"claimId": "one", "outcome": "applied"}),
    ],
)
def test_an_outcome_is_sent_until_the_server_has_it(tmp_path, refusal, resent):
    bodies, refusals = queue.SimpleQueue(), [refusal]

    def call(method, route, body, timeout):
        if refusals:
            raise refusals.pop()
        bodies.put(body)
        return {"ok": True}

    files = journal.Journal(tmp_path)
    files.write(applied(rock(50)))
    running = link.Link(
        types.SimpleNamespace(call=call), files, outbox.Outbox({}, files.entries()), []
    )
    running.start()
    assert bodies.get(timeout=30) == resent
    running.stop()
    assert bodies.get(timeout=30) == {}  # the goodbye
    assert files.entries() == []
    files.close()


class Answering(BaseHTTPRequestHandler):
    """Answers with the status and body that the request asks for."""

    def do_POST(self):
        self.server.seen.append(self.headers["Authorization"])
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(asked["status"])
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(asked["body"].encode())

    def do_GET(self):
        self.server.seen.append("a redirect was followed")

    def log_message(self, *_):
        pass


@pytest.mark.parametrize(
    ("status", "body", "error", "words"),
    [
        (404, '{"ok": false, "error": "No editor."}', client.Refused, "404: No editor."),
        (404, "<html>", client.Unreachable, "not Callboard"),
        (200, "<html>", client.Unreachable, "not Callboard"),
        (302, "", client.Unreachable, "not Callboard"),
    ],
)
def test_only_callboards_own_answer_counts(read, monkeypatch, status, body, error, words):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setenv("no_proxy", "")
    with HTTPServer(("127.0.0.1", 0), Answering) as server:
        server.seen = []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        settings = read(CALLBOARD_URL=f"127.0.0.1:{server.server_port}", CALLBOARD_TOKEN="abc")
        with pytest.raises(error, match=words):
            client.Client(settings).call("POST", "/results", {"status": status, "body": body})
        server.shutdown()
    assert server.seen == ["Bearer abc"]
