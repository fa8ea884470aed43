"""Feeds sessions to a crowd of clients in waves, with a fault in the middle of each."""

import json
import queue
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager

import httpx

from tests.proof.audit import UNAPPROVED, Record, breaches
from tests.proof.crowd import PATIENCE, Client, actor, level
from tests.proof.viewer import Viewer
from tests.services import wait_for

SESSIONS = 500
CLIENTS = 32


class Ordeal:
    """`designer` and `admin` are request headers. `waves` is how many faults will come."""

    def __init__(self, urls, waves, designer=None, admin=None):
        self.urls, self.designer, self.admin = urls, designer or {}, admin or {}
        self.stories = []
        self._half_wave = SESSIONS // (2 * waves)
        self._fed = 0
        self._numbers = queue.SimpleQueue()
        self._exits = ExitStack()

    def __enter__(self):
        with ExitStack() as exits:
            self.http = exits.enter_context(
                httpx.Client(
                    base_url=self.urls[0], headers=self.admin, timeout=PATIENCE, trust_env=False
                )
            )
            everyone = level(range(SESSIONS))
            self.http.put("/v1/editors/sandbox/level", json=everyone).raise_for_status()
            self._viewers = [exits.enter_context(Viewer(url, self.designer)) for url in self.urls]
            self._clients = [
                exits.enter_context(closing(Client(f"editor-{n}", self.urls, self.designer)))
                for n in range(CLIENTS)
            ]
            for client in self._clients:
                client.register(range(2, SESSIONS, 5))
            self.faces_move()
            pool = exits.enter_context(ThreadPoolExecutor(CLIENTS))
            self._working = [pool.submit(self._work, client) for client in self._clients]
            exits.callback(self._dismiss)
            self._exits = exits.pop_all()
        return self

    def __exit__(self, *_):
        self._exits.close()

    @property
    def unanswered(self):
        return sum(client.unanswered for client in self._clients)

    @contextmanager
    def outage(self, victim):
        """Kill `victim` under load, run the block, and start it again under load."""
        self._feed(self._half_wave)
        self._wait_for(self._fed - CLIENTS)
        victim.kill()
        assert len(self.stories) < self._fed, "nothing was in flight"
        try:
            yield
            self._feed(self._half_wave)
        finally:
            victim.start()
        self.faces_move()

    def drain(self):
        self._wait_for(self._fed)

    def faces_move(self):
        wanted = [(viewer, viewer.frames + 5) for viewer in self._viewers]
        wait_for(lambda: all(each.frames >= n for each, n in wanted), "faces to move", PATIENCE)

    def audit(self, run):
        """Finish the sessions, and list the broken promises. `run` runs a `callboard` command."""
        self._feed(SESSIONS - self._fed)
        self.drain()
        last = (story for story in self.stories if story.editor == "sandbox" and story.approved)
        deadline = time.monotonic() + PATIENCE
        for story in last:
            while self._status(story) == "ready_to_execute" and time.monotonic() < deadline:
                time.sleep(0.1)
        events = _events(run)
        editors = {story.editor for story in self.stories} - {None}
        heights = {editor: self._heights(editor) for editor in editors}
        found = []
        for story in self.stories:
            record = Record(
                status=self._status(story),
                events=events.pop(story.session, []),
                entries=self.http.get(f"/v1/chats/{story.chat}/details", headers=self.designer)
                .raise_for_status()
                .json()["details"],
                height=heights[story.editor][actor(story.number)] if story.editor else None,
            )
            found += [(story.number, *breach) for breach in breaches(story, record)]
        # A session whose start was never answered just waits, and its preview may go stale.
        deeds = {key: [kind for kind, _ in its if kind != "stale"] for key, its in events.items()}
        unasked = (session for session, its in deeds.items() if its and its[0] != "approved")
        return found + [(session, UNAPPROVED, events[session]) for session in unasked]

    def _status(self, story):
        answer = self.http.post("/v1/session/resume", json={"sessionId": story.session})
        return answer.raise_for_status().json()["decision"]["status"]

    def _heights(self, editor):
        answer = self.http.get(f"/v1/editors/{editor}/level").raise_for_status()
        return {each["name"]: each["location"][2] for each in answer.json()["actors"]}

    def _work(self, client):
        while (number := self._numbers.get()) is not None:
            self.stories.append(client.play(number))

    def _feed(self, count):
        for number in range(self._fed, self._fed + count):
            self._numbers.put(number)
        self._fed += count

    def _wait_for(self, count):
        def finished():
            for client in self._working:
                if client.done():
                    client.result()  # it can only have failed
            return len(self.stories) >= count

        wait_for(finished, f"{count} sessions", PATIENCE)

    def _dismiss(self):
        for _ in self._clients:
            self._numbers.put(None)


def _events(run):
    dump = run("manage", "dumpdata", "sessions_app.Event")
    assert dump.returncode == 0, dump.stderr
    events = defaultdict(list)
    for row in (row["fields"] for row in json.loads(dump.stdout)):
        events[row["session"]].append((row["kind"], row["action_index"]))
    return events
