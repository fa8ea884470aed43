"""Clients that see sessions through, whatever dies, and write down what they were told."""

import random
import time
from dataclasses import dataclass, field

import httpx

LIFT = 50
PATIENCE = 180
_UPRIGHT = {"class": "StaticMeshActor", "rotation": [0, 0, 0], "scale": [1, 1, 1]}


def actor(number):
    return f"Rock_{number}"


def level(numbers):
    actors = [{"name": actor(n), "location": [n * 200, 0, 0], **_UPRIGHT} for n in numbers]
    return {"mapName": "L_Quarry", "actors": actors}


@dataclass
class Story:
    """One session, as its client knows it."""

    number: int
    editor: str | None = None
    session: str = ""
    chat: str = ""
    prompt: str = ""
    ending: str = ""
    events: list = field(default_factory=list)
    """(kind, action) of each acknowledged approval, rejection and result."""
    notes: list = field(default_factory=list)
    """The ids of acknowledged chat entries."""
    approved: set = field(default_factory=set)
    offered_early: list = field(default_factory=list)


class StorageAway(Exception):
    """The request may or may not have been stored, as with no answer at all."""


class Client:
    """Sends each call to any web process, and repeats a call that got no answer, as editors do."""

    def __init__(self, name, urls, headers):
        self.name = name
        self.unanswered = 0
        self._urls, self._chance = urls, random.Random(name)
        headers = headers | {"Accept": "application/json, text/event-stream"}
        self._http = httpx.Client(headers=headers, timeout=PATIENCE, trust_env=False)

    def close(self):
        self._http.close()

    def register(self, numbers, **more):
        body = {"project": "Quarry", "level": level(numbers), **more}
        self.persist(lambda: self.send(f"/v1/editors/{self.name}", body, method="PUT"))

    def play(self, number):
        plots = [self._stock, self._sandbox, self._claimed, self._stock, self._refused]
        story = Story(number)
        plots[number % len(plots)](story)
        return story

    def send(self, path, body, method="POST"):
        answer = self._http.request(method, self._chance.choice(self._urls) + path, json=body)
        if answer.status_code >= 500 and "Check PostgreSQL" in answer.text:
            raise StorageAway(answer.text)
        assert answer.status_code == 200, f"{path} {body}: {answer.status_code} {answer.text}"
        return answer.json()

    def persist(self, call):
        deadline = time.monotonic() + PATIENCE
        pause = 0
        while True:
            try:
                return call()
            except (httpx.TransportError, StorageAway):
                self.unanswered += 1
                if time.monotonic() > deadline:
                    raise
                time.sleep(pause)
                pause = min(pause + 0.05, 0.5)

    def _stock(self, story):
        """The stock plugin runs two actions, and the first fails once."""
        self._start(story, f"move up {LIFT} then rotate yaw 90")
        self._approve(story, 0)
        self._report(story, 0, ok=False)
        self._report(story, 0, ok=True)
        self._note(story)
        self._approve(story, 1)
        self._report(story, 1, ok=True)
        story.ending = "completed"

    def _sandbox(self, story):
        """A worker runs it, so the client has only its approval to go by."""
        story.editor = "sandbox"
        self._start(story, f"move up {LIFT}")
        self._approve(story, 0)
        self._note(story)
        story.events += [("claimed", 0), ("succeeded", 0)]
        story.ending = "completed"

    def _claimed(self, story):
        """One of our editors claims the action and reports on it."""
        story.editor = self.name
        self._start(story, f"move up {LIFT}")
        self._claim(story, f"early-{story.number}")
        self._approve(story, 0)
        batch = self._claim(story, f"claim-{story.number}")
        assert batch, f"the approved session {story.session} was not offered"
        result = {"claimId": batch["claimId"], "outcome": "applied"}
        self._step(story, f"/v1/editors/{self.name}/results", result)
        story.events += [("claimed", 0), ("succeeded", 0)]
        story.ending = "completed"

    def _refused(self, story):
        """Nobody approves. Half of these are rejected, and half are left waiting."""
        story.editor = "sandbox"
        self._start(story, f"move up {LIFT}")
        self._step(story, "/v1/session/resume", {})
        self._note(story)
        story.ending = "awaiting_approval"
        if story.number % 2:
            self._step(story, "/v1/session/approve", {"actionIndex": 0, "approved": False})
            story.events.append(("rejected", 0))
            story.ending = "failed"

    def _start(self, story, prompt):
        """It sends no key to repeat a start by. One whose answer was lost is left unapproved."""
        task = {"prompt": prompt, "mode": "chat", "context": {"selection": [actor(story.number)]}}

        def start():
            story.chat = self.send("/v1/chats", {})["chat"]["id"]
            place = {"chatId": story.chat} | ({"editorId": story.editor} if story.editor else {})
            return self.send("/v1/session/start", task | place)["decision"]

        decision = self.persist(start)
        story.prompt, story.session = prompt, decision["sessionId"]
        self._heed(story, decision)

    def _approve(self, story, action):
        story.approved.add(action)
        self._step(story, "/v1/session/approve", {"actionIndex": action, "approved": True})
        story.events.append(("approved", action))

    def _report(self, story, action, ok):
        result = {"actionIndex": action, "ok": ok, "attempt": 2 if ok else 1}
        self._step(story, "/v1/session/next", {"result": result})
        story.events.append(("succeeded" if ok else "failed", action))

    def _claim(self, story, key):
        path = f"/v1/editors/{self.name}/claim"
        batch = self.persist(lambda: self.send(path, {"claimId": key})).get("batch")
        if batch and (batch["sessionId"] != story.session or not story.approved):
            story.offered_early.append(batch)
        return batch

    def _note(self, story):
        def note():
            entry = {"route": "/note", "summary": f"Note {story.number}.{self.unanswered}"}
            return self.send(f"/v1/chats/{story.chat}/details", entry)["detail"]["id"]

        story.notes.append(self.persist(note))

    def _step(self, story, path, body):
        """A third of the sessions send each step twice, as if the first answer had been lost."""
        body = body | {"sessionId": story.session}
        for _ in range(1 if story.number % 3 else 2):
            self._heed(story, self.persist(lambda: self.send(path, body))["decision"])

    def _heed(self, story, decision):
        offered = decision["status"] == "ready_to_execute" or decision.get("nextActionApproved")
        if offered and decision["nextActionIndex"] not in story.approved:
            story.offered_early.append(decision)
