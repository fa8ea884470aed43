"""Fills a running Callboard with something of every kind, through its API."""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

from tests.gateway.stand_in import ACTOR, SCRIPT, ref
from tests.mcp.connecting import connected, session_of
from tests.orchestration.composer.driving import RAISE_BARREL, Composer, tool, until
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
_CRATE = "/Game/Meshes/SM_Crate.SM_Crate"
_BODY = {"components": [{"name": "Body", "class": "StaticMeshComponent", "mesh": _CRATE}]}
_PROP = {"class": "StaticMeshActor", **_UPRIGHT, **_BODY}
SHAPED_LEVEL = {
    "mapName": "L_Cliff",
    "meshPaths": [_CRATE],
    "meshBounds": {_CRATE: {"min": [-50, -50, 0], "max": [50, 50, 100]}},
    "ground": [
        {"min": [-1000, -1000], "max": [1000, 1000], "heights": [[0, 10], [20, 42.5]]},
        {"min": [2000, -2000], "max": [60_000, 60_000]},
    ],
    "actors": [
        {"name": "Crate_1", "location": [0, 0, 300], **_PROP, "properties": {"castShadow": False}},
        {"name": "Crate_2", "location": [400, 0, 200], **_PROP},
        {"name": "Crate_3", "location": [-400, 0, 200], **_PROP, "tags": ["Keep"]},
        {
            "name": "Lamp",
            "class": "BP_Lamp_C",
            "baseClasses": ["Actor"],
            "location": [0, 0, 400],
            **_UPRIGHT,
            "bounds": {"min": [-10, -10, 0], "max": [10, 10, 60]},
            "parent": "Crate_1",
        },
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


class ReleaseSample(Sample):
    """Adds what is too slow or too large for other tests. The server needs a gateway upstream."""

    def fill(self):
        super().fill()
        self._shapes()
        self._large_edits()
        self._gateway()
        self._village()
        self.plugin.report(self.start("duplicate it"))  # last, since an approval clears its total
        return self

    def _propose(self, editor_id, command, params, **extra):
        body = {"editorId": editor_id, "actions": [{"command": command, "params": params}]}
        session = self.send("POST", "/v1/session/propose", body | extra)["decision"]
        assert session["status"] == "awaiting_approval", session
        self.ids["session_id"].append(session["sessionId"])
        return session

    def _carry_out(self, session):
        self.plugin.approve(self.plugin.resume(session))
        until(lambda: self.plugin.resume(session)["status"] == "completed")

    def _shapes(self):
        self.ids["editor_id"].append("cliff")
        self.send("PUT", "/v1/editors/cliff", {"project": "Cliff", "level": SHAPED_LEVEL})
        protection = {"selector": {"tag": "Keep"}, "reason": "Signed off ✓"}
        self.send("POST", "/v1/editors/cliff/protections", protection)
        self._propose("cliff", "layout.drop", {"where": {"kind": "crate", "not": {"tag": "Keep"}}})

    def _large_edits(self):
        """One is applied and rolled back, and one waits."""
        ring = {"meshPath": "SM_Barrel", "count": 60, "radius": 3000, "center": [0, 0, 0]}
        self.send("POST", "/v1/editors/sandbox/checkpoints", {"name": "Bare"})
        self._carry_out(self._propose("sandbox", "layout.addRing", ring, overLimit="ask"))
        rollback = self.send("POST", "/v1/editors/sandbox/checkpoints/Bare/rollback")["decision"]
        self.ids["session_id"].append(rollback["sessionId"])
        self._carry_out(rollback)
        self._propose("sandbox", "layout.addRing", ring | {"count": 51}, overLimit="ask")

    def _gateway(self):
        calls = [
            (ACTOR, "add_tag", {"actor": ref("StaticMeshActor_1"), "tag": "Seat"}),
            (SCRIPT, "execute_tool_script", {"script": "build()"}),
        ]
        url = str(self.http.base_url).rstrip("/")
        with connected(url, headers={"Authorization": self.http.headers["Authorization"]}) as agent:
            for toolset, name, arguments in calls:
                report = agent.call_tool(toolset_name=toolset, tool_name=name, arguments=arguments)
                self.ids["session_id"].append(session_of(report))
                self._carry_out(report["decision"])

    def _village(self):
        sale = {"id": "sale", "examples": ["sell me a shield"], "answer": "refuse"}
        smith = {
            "backstory": "I keep the forge.",
            "requests": [sale | {"unless": [{"flags": ["guild"]}], "granted": "Ten crowns."}],
            "topics": [{"id": "ore", "examples": ["where is the mine"], "answers": ["North."]}],
        }
        self.send("PATCH", "/v1/characters/smith", smith)
        self.send("PATCH", "/v1/avatars/smith/look", {"hair": "long"})
        for text in ("sell me a shield", "where is the mine"):
            message = {"userId": "guest", "text": text, "flags": ["guild"]}
            self.send("POST", "/v1/characters/smith/messages", message)

    def leave_a_question(self, crash):
        """A question is a row only while a request waits for it, so `crash` ends the server."""
        editor = {"project": "Hill", "level": SHAPED_LEVEL, "answers": ["measure"]}
        self.send("PUT", "/v1/editors/hill", editor)
        self.send("POST", "/v1/editors/hill/claim", {"claimId": "arrives"})
        add = {"command": "layout.add", "params": {"meshPath": _CRATE, "at": [3000, 0]}}
        with ThreadPoolExecutor(1) as pool:
            body = {"editorId": "hill", "actions": [add]}
            pool.submit(self.http.post, "/v1/session/propose", json=body)
            claim = {"claimId": "waits", "waitSeconds": 20}
            assert self.send("POST", "/v1/editors/hill/claim", claim)["questions"]
            crash()
