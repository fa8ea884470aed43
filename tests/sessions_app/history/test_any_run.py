"""Whatever is done to a level, a rollback gives it back, and a protection holds."""

import random

import pytest

from tests.level import LEVEL_JSON
from tests.sessions_app.gate.people import Assistant, action, import_level, props, vec
from tests.sessions_app.history.desk import SANDBOX, attach, by_name, lift, mark, protect, roll_back

CAST = [f"Prop_{number:03}" for number in range(6)]
SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.proof) for seed in range(1, 7))]
STEPS = 16


class Crew:
    """Does things at random. Some plans wait, some stop halfway, and some are refused."""

    def __init__(self, api, sandbox, seed):
        self.api, self.sandbox, self.dice = api, sandbox, random.Random(seed)
        self.agent, self.sessions = Assistant(), []
        cube = next(a for a in LEVEL_JSON["actors"] if a["label"] == "Crate_01")["components"]
        import_level(api, [prop | {"components": cube} for prop in props("Prop", len(CAST))])
        self.marks = [mark(sandbox)]
        sandbox.ok("/v1/recipes", {"name": "Raise", "commands": [lift("$target")]})

    def labels(self, count):
        labels = [actor["name"] for actor in self.sandbox.level()["actors"]]
        return [self.dice.choice(labels or CAST) for _ in range(count)]

    def command(self):
        (one, other), size = self.labels(2), self.dice.choice([30, 100, 250])
        turn = {"pitch": self.dice.choice([0, 20]), "yaw": size, "roll": 0}
        near = {"near": {"of": one, "within": size}}
        return self.dice.choice(
            [
                action("scene.modifyActor", one, deltaLocation=vec(size, 0, 5)),
                action("scene.modifyActor", one, deltaRotation=turn),
                action("scene.modifyActor", one, scale=vec(2, 1, size / 100)),
                action("scene.modifyActor", where=near, deltaLocation=vec(-size)),
                action("scene.addActorTag", one, tag="Final"),
                action("scene.removeActorTag", where={"kind": "prop"}, tag="Final"),
                action("scene.setActorFolder", one, folderPath=f"Yard/{size}"),
                action("scene.renameActor", one, label=f"Prop_{size}x"),
                action("scene.deleteActor", one),
                action("scene.duplicateActors", one, count=2, offset=vec(size)),
                action("scene.spawnActor", actorClass="PointLight", location=vec(size)),
                action("layout.placeAt", one, anchor=other, z=size),
                action("layout.detach", one),
                attach(one, other),
                attach(other, one),
            ]
        )

    def act(self, *, imports=False):
        roll, sandbox = self.dice.random(), self.sandbox
        if roll < 0.1 and self.sessions:
            answer = sandbox.undo(self.dice.choice(self.sessions)).json()
        elif roll < 0.2:
            answer = sandbox.post("/v1/recipes/Raise/run", {"actorNames": self.labels(2)}).json()
        elif roll < 0.27:
            answer = roll_back(sandbox, self.dice.choice(self.marks))
        elif roll < 0.32 and imports:
            kept = [a | {"parent": None} for a in sandbox.level()["actors"][::2]]
            kept[:1] = [actor | {"class": "Actor", "components": []} for actor in kept[:1]]
            answer = self.api.put(f"{SANDBOX}/level", {"mapName": "L_Other", "actors": kept}).json()
            assert answer["ok"], answer
        else:
            commands = [self.command() for _ in range(self.dice.randint(1, 3))]
            status, answer = self.agent.call("propose_actions", actions=commands)
            assert status in (200, 400), answer
        if "decision" in answer:
            self.sessions.append(answer["decision"])
            if self.dice.random() < 0.7:
                sandbox.finish(answer["decision"])
        if self.sessions:
            older = sandbox.resume(self.dice.choice(self.sessions))
            if older["status"] == "awaiting_approval":
                sandbox.approve(older, older["nextActionIndex"])


@pytest.mark.parametrize("seed", SEEDS)
def test_a_rollback_after_any_run_of_sessions_restores_the_level(api, sandbox, seed):
    crew = Crew(api, sandbox, seed)
    levels = {crew.marks[0]: by_name(sandbox.level())}
    for step in range(STEPS):
        crew.act(imports=True)
        if step % 7 == 4:
            crew.marks.append(mark(sandbox))
            levels[crew.marks[-1]] = by_name(sandbox.level())
    assert any(level != levels[crew.marks[0]] for level in levels.values())
    for checkpoint in crew.dice.sample(crew.marks, len(crew.marks)):
        answer = roll_back(sandbox, checkpoint)
        assert answer["leftOut"] == []
        assert sandbox.finish(answer["decision"])["status"] == "completed"
        assert by_name(sandbox.level()) == levels[checkpoint]


def _places_under(name, actors):
    children = [actor for actor in actors.values() if actor.get("parent") == name]
    places = {a["name"]: (a["location"], a["rotation"], a["scale"], name) for a in children}
    for child in children:
        places |= _places_under(child["name"], actors)
    return places


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_gets_round_a_protection(api, sandbox, seed):
    crew = Crew(api, sandbox, seed)
    tagged = action("scene.addActorTag", CAST[4], tag="Final")
    sandbox.finish(crew.agent.propose(attach(CAST[1], CAST[0]), attach(CAST[2], CAST[1]), tagged))
    for _ in range(4):  # some of these still wait when the protections are added
        crew.act()
    actors = sandbox.level()["actors"]
    child = next((actor for actor in actors if actor.get("parent")), actors[0])
    named = protect(sandbox, child["name"])["actorNames"]
    protect(sandbox, tag="Final")
    protect(sandbox, area={"min": {"x": 240, "y": -50}, "max": {"x": 320, "y": 50}})

    def in_area(actors):
        at = {name: actor["location"] for name, actor in actors.items()}
        return {name for name, (x, y, _) in at.items() if 240 <= x <= 320 and -50 <= y <= 50}

    first = before = by_name(sandbox.level())["actors"]
    for _ in range(STEPS):
        crew.act()
        after = by_name(sandbox.level())["actors"]
        final = (name for name, actor in first.items() if "Final" in actor["tags"])
        for name in (*named, *final, *in_area(first)):
            assert after.get(name) == first[name]
            assert _places_under(name, after).items() >= _places_under(name, before).items()
        assert in_area(after) == in_area(first)
        before = after
    assert any("Signed off" in sandbox.resume(each)["message"] for each in crew.sessions)
