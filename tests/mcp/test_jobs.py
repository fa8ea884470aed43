"""A day's jobs through the SDK's client, with no arithmetic of its own. `-s` prints their costs."""

import html
import json
import random
import re
from collections import Counter
from itertools import combinations

import pytest

from planner.drafting.budget import tokens
from tests.level import LEVEL_JSON
from tests.mcp.connecting import connected, session_of

LEVEL = "/v1/editors/sandbox/level"
PROPS = ("Crate", "Barrel", "Rock", "Bench", "Table")
PLANTED = {
    "floating": 30,
    "sunk": 20,
    "overlapping": 6,
    "duplicate": 12,
    "negativeScale": 8,
    "emptyMesh": 4,
    "stray": 3,
}


class Agent:
    """Counts what a job costs. `job.measure(...)` calls a tool."""

    def __init__(self, client, site):
        self.client, self.site = client, site
        self.calls = self.approvals = self.tokens = 0

    def __getattr__(self, tool):
        def call(**arguments):
            result = self.client.ask("call_tool", tool, arguments)
            assert not result.is_error, result.content[0].text
            self.calls += 1
            for part in result.content:  # a picture of 900 by 600 costs about 750
                self.tokens += tokens(part.text) if part.type == "text" else 750
            return result.structured_content

        return call

    def get_done(self, actions):
        report = self.propose_actions(actions=actions)
        assert report["outcome"] == "waiting", report
        while report["outcome"] == "waiting":
            self._approve(report["url"])
            report = self.wait_for_session(sessionId=session_of(report), timeoutSeconds=50)
        assert report["outcome"] == "applied", report

    def _approve(self, url):
        """As a person does, with one click on the session's page."""
        page = self.site.http.get(url).text
        buttons = re.findall(r"""id="approve[^>]*hx-post="([^"]+)"[^>]*hx-vals='([^']+)'""", page)
        path, values = max(buttons, key=lambda button: "all" in button[0])
        headers = {"X-CSRFToken": re.search(r'"csrf-token" content="(\w+)', page)[1]}
        values = json.loads(html.unescape(values))
        self.site.http.post(path, data=values, headers=headers).raise_for_status()
        self.approvals += 1


@pytest.fixture
def agent(sandbox):
    with connected(sandbox.url, path="/mcp?tools=level") as client:
        agent = Agent(client, sandbox)
        agent.list_editors()
        agent.describe_commands()
        yield agent
    print(f"\n{agent.calls} calls, {agent.approvals} approvals, {agent.tokens:,} tokens")
    assert (agent.calls <= 8, agent.approvals <= 2, agent.tokens <= 10_000) == (True, True, True)


def action(command, **params):
    return {"command": command, "params": params}


def actors(site):
    return site.http.get(LEVEL).json()["actors"]


def load(site, actors):
    level = LEVEL_JSON | {"actors": actors, "ground": []}
    site.http.put(LEVEL, json=level).raise_for_status()


def prop(number, kind, location, scale=(1, 1, 1)):
    mesh = f"/Game/Harbour/Meshes/SM_{kind}.SM_{kind}" if kind else ""
    part = {"name": "StaticMeshComponent0", "class": "StaticMeshComponent", "mesh": mesh}
    name = f"StaticMeshActor_{number}"
    return {"name": name, "label": name, "class": "StaticMeshActor", "components": [part]} | {
        "location": list(location),
        "rotation": [0, 0, 0],
        "scale": list(scale),
    }


FLOOR = LEVEL_JSON["actors"][0]


def faulty_level():
    """3,000 actors on a grid of 6 m, where each fault has a place of its own."""
    chance, floor = (
        random.Random(15),
        FLOOR | {"scale": [s * n for s, n in zip(FLOOR["scale"], (9, 9, 1), strict=True)]},
    )
    places = [(x * 600, y * 600) for x in range(-27, 28) for y in range(-27, 28)]
    chance.shuffle(places)
    made, faults = [floor], Counter(PLANTED).elements()
    while len(made) < 3000:
        (x, y), fault, kind = places.pop(), next(faults, None), chance.choice(PROPS)
        z = {"floating": 80, "sunk": -20}.get(fault, 0)
        scale = (-1, 1, 1) if fault == "negativeScale" else (1, 1, 1)
        x = x + 5_000_000 if fault == "stray" else x
        made.append(prop(len(made), "" if fault == "emptyMesh" else kind, (x, y, z), scale))
        if fault in ("duplicate", "overlapping"):
            made.append(prop(len(made), kind, (x + 30 * (fault == "overlapping"), y, 0)))
    return made


def test_two_rooms_with_a_door_and_stairs(agent, sandbox):
    load(sandbox, [FLOOR])
    agent.describe_commands(names=["layout.room", "layout.platform", "layout.stairs"])
    size = {"sizeX": 800, "sizeY": 600, "ceiling": True}
    agent.get_done(
        [
            action("layout.room", center=[0, 0], **size, label="Hall", openings=[{"side": "east"}]),
            action("layout.room", center=[0, 620], **size, label="Store", omit=["west"]),
            action(
                "layout.platform", center=[300, 700], sizeX=200, sizeY=300, height=120, label="Loft"
            ),
            action("layout.stairs", to="Loft", side="south", label="Steps"),
        ]
    )
    agent.view_level(view="angle")
    assert agent.check_level()["total"] == 0

    def is_solid(*point):
        return any(
            all(
                abs(p - c) < 50 * s for p, c, s in zip(point, a["location"], turned(a), strict=True)
            )
            for a in built
        )

    def turned(actor):
        x, y, z = actor["scale"]
        return (y, x, z) if round(actor["rotation"][1]) % 180 else (x, y, z)

    built = actors(sandbox)[1:]
    walls = [(410, 0), (-410, 0), (0, -310), (200, 310), (410, 620), (-410, 620), (0, 930)]
    assert all(is_solid(x, y, 150) for x, y in walls)
    assert (is_solid(0, 310, 100), is_solid(0, 310, 250)) == (False, True)
    treads = [max(z for z in range(10, 200, 20) if is_solid(x, 700, z)) for x in range(35, 240, 30)]
    assert treads == [10, 30, 50, 70, 90, 110, 110]


@pytest.mark.proof
def test_sixty_props_scattered_on_the_ground(agent, sandbox):
    load(sandbox, [FLOOR])
    agent.describe_commands(names=["layout.scatter"])
    meshes = agent.find_assets(query="SM_B", kind="mesh")["assets"]
    area = {"center": [0, 0], "radius": 1500}
    agent.get_done(
        [action("layout.scatter", meshPath=m["path"], count=30, area=area) for m in meshes]
    )
    assert agent.check_level()["total"] == 0

    places = [complex(*actor["location"][:2]) for actor in actors(sandbox)[1:]]
    assert (len(places), {actor["location"][2] for actor in actors(sandbox)[1:]}) == (60, {0})
    assert max(map(abs, places)) <= 1500
    assert min(abs(one - other) for one, other in combinations(places, 2)) > 54


@pytest.mark.proof
def test_the_faults_of_a_large_level_are_found_and_fixed(agent, sandbox):
    load(sandbox, before := faulty_level())
    found = agent.check_level()["problems"]
    assert {each["kind"]: each["count"] for each in found} == PLANTED
    agent.get_done(
        [
            each["fix"]
            if isinstance(each["fix"], dict)
            else action("scene.deleteActor", where={"problem": each["kind"]})
            for each in found
        ]
    )
    assert agent.check_level()["total"] == 0

    after = actors(sandbox)
    gone = sum(PLANTED[kind] for kind in ("duplicate", "emptyMesh", "stray"))
    assert len(after) == len(before) - gone
    assert all(a["location"][2] == 0 and min(a["scale"]) > 0 for a in after)
    was = {actor["name"]: actor["location"] for actor in before}
    moved = sum(actor["location"] != was[actor["name"]] for actor in after)
    assert moved == sum(PLANTED[kind] for kind in ("floating", "sunk", "overlapping"))


@pytest.mark.proof
def test_a_large_level_is_renamed_and_filed(agent, sandbox):
    load(sandbox, faulty_level())
    agent.describe_commands(names=["layout.renameNumbered", "scene.setActorFolder"])
    meshes = agent.find_actors(groupBy="mesh", where={"solid": True})["groups"]
    agent.get_done(
        [
            action("layout.renameNumbered", where={}, prefix="{mesh}_", digits=3),
            action("scene.setActorFolder", where={"solid": False}, folderPath="Unsorted"),
            *(
                action("scene.setActorFolder", where={"mesh": mesh}, folderPath=f"Meshes/{mesh}")
                for mesh in meshes
            ),
        ]
    )
    assert sum(agent.find_actors(groupBy="folder")["groups"].values()) == 3000

    after = actors(sandbox)
    assert len({actor["label"] for actor in after}) == 3000
    for actor in after:
        kind = actor["components"][0].get("mesh", "").rpartition(".SM_")[2]
        assert re.fullmatch(rf"{kind or 'StaticMeshActor'}_\d{{3}}", actor["label"])
        assert actor["folder"] == (f"Meshes/SM_{kind}" if kind else "Unsorted")
