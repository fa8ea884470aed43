"""Plays an editor that has registered a level, and the person who approves its edits."""

from collections.abc import Callable, Sequence
from typing import Any
from uuid import uuid4

from bench.client import WrongAnswer
from planner.scene.actors import loaded_actors, stored_actors
from planner.scene.level import Level
from planner.scene.plan import Action

Call = Callable[[str, str, object], Any]

MAP = "L_Bench"


def actors(count: int) -> list[dict[str, Any]]:
    """Ten barrels and then crates, so that a prompt means the same edit at either size."""
    kinds = ("Barrel" if number < 10 else "Crate" for number in range(count))
    return [
        {
            "name": f"StaticMeshActor_{number}",
            "label": f"{kind}_{number}",
            "class": "StaticMeshActor",
            "location": [300 * (number % 150), 310 * (number // 150), 0],
            "rotation": [0, 0, 0],
            "scale": [1, 1, 1],
            "tags": [],
            "components": [{"name": "StaticMeshComponent0", "mesh": f"/Game/SM_{kind}.SM_{kind}"}],
        }
        for number, kind in enumerate(kinds)
    ]


class Editor:
    """It runs every command that the sandbox does, and has a chat of its own."""

    def __init__(
        self, call: Call, name: str, level: list[dict[str, Any]], selection: Sequence[str] = ()
    ) -> None:
        self._call, self._name, self.path = call, name, f"/v1/editors/{name}"
        self._chat_id = call("POST", "/v1/chats", {})["chat"]["id"]
        registration = {
            "project": "Bench",
            "commands": call("GET", "/v1/editors/sandbox", None)["editor"]["commands"],
            "level": {"mapName": MAP, "actors": level},
            "selection": selection,
        }
        call("PUT", self.path, registration)

    def edit(self, prompt: str, **fields: object) -> str:
        task = {"prompt": prompt, "mode": "chat", "editorId": self._name, "chatId": self._chat_id}
        return self._finish(self._call("POST", "/v1/session/start", task | fields))

    def undo(self, session_id: str, **fields: object) -> None:
        self._finish(self._call("POST", "/v1/session/undo", {"sessionId": session_id} | fields))

    def places(self) -> dict[str, object]:
        level = self._call("GET", f"{self.path}/level", None)
        return {actor["name"]: actor["location"] for actor in level["actors"]}

    def _finish(self, answer: Any) -> str:
        """One approval, one claim and one result must be enough."""
        session_id: str = _expect(answer, "awaiting_approval")
        approval = {"sessionId": session_id, "actionIndex": 0, "approved": True}
        _expect(self._call("POST", "/v1/session/approve", approval), "ready_to_execute")
        claim = {"claimId": uuid4().hex}
        if not (batch := self._call("POST", f"{self.path}/claim", claim)["batch"]):
            raise WrongAnswer(f"The editor was given nothing to run for session {session_id}.")
        result = claim | {"sessionId": session_id, "outcome": "applied", "actors": _run(batch)}
        return _expect(self._call("POST", f"{self.path}/results", result), "completed")


def _run(batch: Any) -> list[dict[str, Any]]:
    """The batch's targets after it, as an editor reads them back."""
    level = Level(loaded_actors(batch["expected"]))
    for action in batch["actions"]:
        Action.model_validate(action).params.apply(level)
    return stored_actors(level)


def _expect(answer: Any, status: str) -> str:
    decision = answer["decision"]
    if decision["status"] != status:
        raise WrongAnswer(f"The session should be {status}: {str(decision)[:600]}")
    return decision["sessionId"]
