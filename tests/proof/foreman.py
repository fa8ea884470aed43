"""A client that makes large edits, rolls them back and calls the gateway, while the crowd works."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from threading import Event
from uuid import uuid4

from tests.gateway.stand_in import SCRIPT
from tests.proof.crowd import LIFT, PATIENCE, Client
from tests.services import wait_for

ACTORS = 500
WAITING, READY = "awaiting_approval", "ready_to_execute"


class Foreman(Client):
    """It has an editor of its own. `unreal` is the stand-in behind the gateway."""

    def __init__(self, urls, headers, unreal):
        super().__init__("foreman", urls, headers)
        self.unreal = unreal
        self._path = f"/v1/editors/{self.name}"
        self._scripts, self._approved = count(), {}
        self._stopped, self._pool = Event(), ThreadPoolExecutor(1)

    def __enter__(self):
        self.register(range(ACTORS), commands=["scene.modifyActor", "scene.setActors"])
        self._working = self._pool.submit(self._work)
        return self

    def __exit__(self, *_):
        self._stopped.set()
        self._pool.shutdown()
        self.close()

    def audit(self):
        """Stop, and list the scripts that ran unapproved or twice, or that were lost."""
        self._stopped.set()
        self._working.result()
        endings = {
            script: wait_for(lambda s=session: self._ending(s), script, PATIENCE)
            for script, session in self._approved.items()
        }
        assert "completed" in endings.values(), endings
        ran = Counter(arguments["script"] for _, arguments in self.unreal.writes)
        allowed = {"completed": {1}, "unknown": {0, 1}}
        return [
            (script, endings.get(script), ran[script])
            for script in {*ran, *endings}
            if ran[script] not in allowed.get(endings.get(script), {0})
        ]

    def _work(self):
        while not self._stopped.wait(0.5):
            self._call_a_script()
            self._lift_and_roll_back()

    def _post(self, path, body):
        return self.persist(lambda: self.send(path, body))

    def _lift_and_roll_back(self):
        """If an answer is lost and a second session begins, the first is left unapproved."""
        path = f"{self._path}/checkpoints"
        checkpoint = self.persist(lambda: self.send(path, {"name": str(uuid4())}))["checkpoint"]
        params = {"where": {}, "deltaLocation": [0, 0, LIFT]}
        lift = {"actions": [{"command": "scene.modifyActor", "params": params}]}
        self._run("/v1/session/propose", lift | {"editorId": self.name, "overLimit": "ask"})
        assert self._heights() == {LIFT: ACTORS}
        self._run(f"{path}/{checkpoint['id']}/rollback", {})
        assert self._heights() == {0: ACTORS}

    def _run(self, path, body):
        decision = self._post(path, body)["decision"]
        session = {"sessionId": decision["sessionId"]}
        assert decision["status"] == WAITING, decision["message"]
        while decision["status"] == WAITING:
            self._agree(decision)
            batch = self._post(f"{self._path}/claim", {"claimId": str(uuid4())})["batch"]
            assert batch["sessionId"] == decision["sessionId"]
            result = session | {"claimId": batch["claimId"], "outcome": "applied"}
            for _ in range(2):
                decision = self._post(f"{self._path}/results", result)["decision"]
        assert decision["status"] == "completed", decision["message"]

    def _agree(self, decision):
        body = {key: decision[key] for key in ("sessionId", "revision")}
        body |= {"actionIndex": decision["nextActionIndex"], "approved": True}
        self._post("/v1/session/approve", body)

    def _heights(self):
        level = self.persist(lambda: self.send(f"{self._path}/level", None, method="GET"))
        return Counter(actor["location"][2] for actor in level["actors"])

    def _call_a_script(self):
        deadline = time.monotonic() + PATIENCE
        while True:
            script = f"build({next(self._scripts)})"
            use = {"toolset_name": SCRIPT, "tool_name": "execute_tool_script"}
            params = {"name": "call_tool", "arguments": use | {"arguments": {"script": script}}}
            message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
            result = self._post("/mcp", message)["result"]
            if not result.get("isError"):
                break
            assert time.monotonic() < deadline, result
            time.sleep(0.5)
        decision = result["structuredContent"]["decision"]
        self._approved[script] = decision["sessionId"]
        self._agree(self._read(decision["sessionId"]))

    def _read(self, session):
        return self._post("/v1/session/resume", {"sessionId": session})["decision"]

    def _ending(self, session):
        decision = self._read(session)
        if decision.get("nextActionState") == "unknown":
            return "unknown"
        return decision["status"] if decision["status"] != READY else None
