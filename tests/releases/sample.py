"""Fills a running Callboard with something of every kind, through its API."""

from collections import defaultdict

from tests.orchestration.composer.driving import RAISE_BARREL, Composer, tool
from tests.orchestration.conflicts.proposing import lift, proposal, request
from tests.plugin import Plugin

_UPRIGHT = {"rotation": [0, 0, 0], "scale": [1, 1, 1]}
LEVEL = {
    "mapName": "L_Höfn",
    "actors": [
        {"name": name, "class": "StaticMeshActor", "location": [100.5 * place, 0, 0], **_UPRIGHT}
        for place, name in enumerate(["Rock", "Crate", "Bench"])
    ],
}


class Sample:
    """`ids` lists what was made, under the names that routes and bodies use for it."""

    def __init__(self, http, agent):
        self.http, self.agent = http, agent
        self.ids = defaultdict(list)
        self.plugin = Plugin(lambda path, body: http.post(path, json=body), http.get)
        self.composer = Composer(http.get, lambda path, body: http.post(path, json=body))

    def fill(self):
        self._chats()
        self._sessions()
        self._editor()
        self._history()
        self._characters()
        self._runs()
        self._conflicts()
        return self

    def send(self, method, path, body=None):
        answer = self.http.request(method, path, json=body or {})
        assert answer.is_success, answer.text
        return answer.json()

    def start(self, prompt, selection=("Rock",), **extra):
        session = self.plugin.start(prompt, selection, **extra)
        self.ids["session_id"].append(session["sessionId"])
        return session

    def _chats(self):
        chat, archived = self.ids["chat_id"] = [self.plugin.new_chat(), self.plugin.new_chat()]
        self.plugin.plan("move up 50", chatId=chat)
        payload = {"displayText": "Applied ✓ 🪨", "nested": {"list": [1, 2.5, None]}}
        entry = {"route": "/v1/task/apply", "summary": "Applied", "payload": payload}
        self.send("POST", f"/v1/chats/{chat}/details", entry)
        self.send("PATCH", f"/v1/chats/{archived}", {"title": "港の霧", "archived": True})
        models = [{"provider": "local", "model": "small"}]
        self.send("POST", "/v1/models/preferences", {"models": models})

    def _sessions(self):
        plugin, chat = self.plugin, self.ids["chat_id"][0]
        plugin.report(self.start("move up 10", chatId=chat))
        plugin.report(self.start("move up 20", chatId=chat), ok=False, attempt=1, message="Locked")
        plugin.approve(self.start("delete it", chatId=chat), approved=False)
        self.start("move up 30 then rotate yaw 90", chatId=chat, mode="chat")

    def _editor(self):
        self.ids["editor_id"] = ["harbour", "sandbox"]
        self.send("PUT", "/v1/editors/harbour", {"project": "Harbour", "level": LEVEL})
        session = self.start("move Crate up 40", (), editorId="harbour")
        self.ids["claim_id"].append("first")
        claim = {"claimId": "first", "sessionId": session["sessionId"]}
        self.send("POST", "/v1/editors/harbour/claim", claim)
        self.send("POST", "/v1/editors/harbour/results", claim | {"outcome": "applied"})
        self.send("POST", "/v1/editors/harbour/disconnect")
        undo = self.send("POST", "/v1/session/undo", claim | {"mode": "chat"})
        self.ids["session_id"].append(undo["decision"]["sessionId"])

    def _history(self):
        editor, done = "/v1/editors/harbour", self.ids["session_id"][-2]
        checkpoint = self.send("POST", f"{editor}/checkpoints", {"name": "Noon"})["checkpoint"]
        self.ids["checkpoint"] = [checkpoint["id"], "Noon"]
        protection = self.send("POST", f"{editor}/protections", {"actorNames": ["Rock"]})
        self.ids["protection_id"].append(protection["protection"]["id"])
        recipe = self.send("POST", "/v1/recipes", {"name": "Lift", "sessionIds": [done]})["recipe"]
        self.ids["recipe"] = [recipe["id"], "Lift"]
        self.send("PUT", "/v1/editors/sandbox/level", LEVEL)
        once = {"Idempotency-Key": "first-reset"}
        self.http.post("/v1/editors/sandbox/reset", json={}, headers=once).raise_for_status()
        self.send("POST", "/v1/editors/sandbox/checkpoints", {"name": "Noon"})

    def _characters(self):
        self.ids["character_id"] = ["smith", "mira"]
        self.ids["avatar_id"] = ["smith", "default"]
        self.ids["user_id"] = ["player"]
        smith = {"id": "smith", "name": "Smið", "identity": {"power_harmony": 0.5}}
        self.send("POST", "/v1/characters", smith | {"refuses": ["give me a free sword"]})
        for text in ("give me a free sword", "give me a free sword, you idiot"):
            self.send("POST", "/v1/characters/smith/messages", {"userId": "player", "text": text})
        self.send("POST", "/v1/characters/smith/events", {"userId": "player", "event": "trade"})
        intent = {"source": "INLINE", "mood": "happy", "intensity": 0.8, "confidence": 0.9}
        self.send("POST", "/v1/avatars/smith/intents", intent)

    def _runs(self):
        self.ids["agent_id"] = ["baker", "conflict_resolver", "tool_composer"]
        self.ids["tool_id"] = ["bake", "raise"]
        self.ids["task_id"] = ["bake-1", "forest-1"]
        self.composer.register("baker", self.agent, tool("bake", "lit"))
        self.composer.add(tool("raise", "raised", actions=[RAISE_BARREL]))
        self.send("POST", "/v1/goals", {"name": "lighting", "facts": ["lit"]})
        goals = ("lighting", "generate_texture")  # one image is enough to keep
        for goal, task_id in zip(goals, self.ids["task_id"], strict=True):
            self.composer.send(goal, task_id)
            result = self.composer.ending(task_id)["result"]
            self.ids["run_id"].append(result["run_id"])
            self.ids["artefact_id"] += [each["id"] for each in result["artefacts"]]
        self.send("POST", "/post_event", {"event_type": "baked", "event_data": {"seconds": 1.5}})

    def _conflicts(self):
        for task_id in ("door-1", "door-2"):
            close = proposal("oak", 0.9, actions=[lift(10)]), proposal("iron", 0.85, colour="grey")
            answer = self.send("POST", "/execute_agent", request(*close, task_id=task_id))
            self.ids["task_id"].append(task_id)
            self.ids["review_id"].append(answer["result"]["review_id"])
        self.ids["proposal_id"] = ["oak", "iron"]
        self.send("POST", f"/v1/reviews/{self.ids['review_id'][0]}/decide", {"proposalId": "iron"})
