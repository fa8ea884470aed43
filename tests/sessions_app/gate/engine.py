"""A registered editor that runs its batches with arithmetic of its own."""

import re
from copy import deepcopy
from itertools import count
from uuid import UUID

from tests.level import LEVEL_JSON

_EDITS = (
    "modifyActor deleteActor duplicateActors setComponentMaterial addActorTag addActorLabelPrefix"
    " createActor spawnActor renameActor removeActorTag"
)
COMMANDS = [f"scene.{name}" for name in _EDITS.split()]
_GRID = "/Engine/EngineMaterials/WorldGridMaterial.WorldGridMaterial"


def _listed(vector):
    return [vector[axis] for axis in "xyz"]


def _shift(actor, field, by):
    actor[field] = [a + b for a, b in zip(actor[field], _listed(by), strict=True)]


def _transform(actor, params):
    for field, key in (("location", "deltaLocation"), ("scale", "deltaScale")):
        if key in params:
            _shift(actor, field, params[key])
    if "scale" in params:
        actor["scale"] = _listed(params["scale"])


class Engine:
    """Like Unreal, it gives a freed name to the next new actor, and a GUID only once."""

    def __init__(self, desk, commands=COMMANDS):
        self.desk, self.commands, self._guids = desk, commands, count(1)
        self.load([actor | {"guid": self.guid()} for actor in LEVEL_JSON["actors"]])

    def guid(self):
        return UUID(int=next(self._guids)).hex

    def load(self, actors):
        self.actors = {actor["name"]: deepcopy(actor) for actor in actors}
        self.desk.register(commands=self.commands, level=LEVEL_JSON | {"actors": actors})

    def edit(self, actors=(), removed=()):
        """What a designer does by hand."""
        self.actors |= {actor["name"]: deepcopy(actor) for actor in actors}
        for name in removed:
            del self.actors[name]
        assert self.desk.change(actors=list(actors), removed=list(removed)).status_code == 200

    def run(self, batch):
        """Gives the fields of the result to send."""
        before = deepcopy(self.actors)
        for action in batch["actions"]:
            assert action["command"] in self.commands
            self._apply(action["command"].removeprefix("scene."), action["params"])
        return {
            "actors": [deepcopy(a) for name, a in self.actors.items() if a != before.get(name)],
            "removed": sorted(before.keys() - self.actors.keys()),
        }

    def work(self):
        while batch := self.desk.claim():
            self.desk.finish(batch, **self.run(batch))

    def _apply(self, command, params):
        if command == "spawnActor":
            self._spawn(params)
        elif command == "setActors":
            for values in deepcopy(params["actors"]):
                actor = self.actors[values["name"]]
                for part in values.pop("components", ()):
                    next(c for c in actor["components"] if c["name"] == part["name"]).update(part)
                actor.update(values)
        else:
            for name in params["actorNames"]:
                self._edit(command, self.actors[name], params)

    def _edit(self, command, actor, params):
        match command:
            case "modifyActor":
                _transform(actor, params)
            case "deleteActor":
                del self.actors[actor["name"]]
            case "duplicateActors":
                stem, taken = re.sub(r"_\d+$", "", actor["label"]), self._all("label")
                label = next(free for n in count(1) if (free := f"{stem}_{n:02}") not in taken)
                _shift(self._add(deepcopy(actor) | {"label": label}), "location", params["offset"])
            case "setComponentMaterial":
                actor["components"][0]["materials"][params["materialSlot"]] = params["materialPath"]
            case "addActorTag":
                actor["tags"] = list(dict.fromkeys([*actor["tags"], params["tag"]]))
            case "removeActorTag":
                actor["tags"] = [tag for tag in actor["tags"] if tag != params["tag"]]
            case "addActorLabelPrefix":
                actor["label"] = params["prefix"] + actor["label"].removeprefix(params["prefix"])
            case "renameActor":
                actor["label"] = params["label"]
            case _:
                raise AssertionError(f"No request of these tests needs {command}.")

    def _spawn(self, params):
        mesh = {"name": "StaticMeshComponent0", "class": "StaticMeshComponent", "visible": True}
        self._add(
            {
                "label": params["label"],
                "class": params["actorClass"],
                "location": _listed(params["location"]),
                "rotation": [0, 0, 0],
                "scale": [1, 1, 1],
                "tags": [],
                "folder": "",
                "components": [mesh | {"mesh": params["meshPath"], "materials": [_GRID]}],
            }
        )

    def _add(self, actor):
        name = next(free for n in count() if (free := f"{actor['class']}_{n}") not in self.actors)
        self.actors[name] = actor | {"name": name, "guid": self.guid()}
        return self.actors[name]

    def _all(self, field):
        return {actor[field] for actor in self.actors.values()}
