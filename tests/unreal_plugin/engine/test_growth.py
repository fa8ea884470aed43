"""Four times the actors cost about four times the work. Work is counted in calls, not timed."""

import importlib
import itertools
import sys

import pytest

from tests.unreal_plugin.engine.actions import GOLD, PART, ROCK, UP, act, set_actors, spawn_actors
from tests.unreal_plugin.sample import LEVEL_JSON

FEW, MANY = 10, 40
BATCHES = {
    "a value for each": lambda labels: [
        set_actors(*({"name": label, "location": [1, 2, 3]} for label in labels))
    ],
    "an action for each": lambda labels: [act("modifyActor", label, **UP) for label in labels],
    "components": lambda labels: [act("modifyComponent", *labels, **PART, **UP)],
    "spawning and editing": lambda labels: [
        spawn_actors(*[{"meshPath": ROCK, "materialPath": GOLD}] * len(labels)),
        *(act("addActorTag", f"new:{n + 1}", tag="A") for n in range(len(labels))),
    ],
    "copying and deleting": lambda labels: [
        act("duplicateActors", *labels, labels=labels),
        act("deleteActor", target="selection"),
    ],
}


@pytest.fixture
def rocks(unreal, editor, monkeypatch):
    """Opens a level of selected rocks, each attached to the one before, and gives their labels."""
    # In Python, so that searching a list of actors counts too.
    monkeypatch.setattr(unreal.Actor, "__eq__", lambda one, other: one is other, raising=False)

    monkeypatch.setattr(unreal.Actor, "__hash__", object.__hash__, raising=False)

    def rocks(count):
        rock = {"class": "StaticMeshActor"}
        actors = [{**rock, "name": f"R_{n}", "label": f"Rock {n}"} for n in range(count)]
        editor.open_map(LEVEL_JSON | {"actors": actors})
        editor.select_all()
        for parent, child in itertools.pairwise(actors):
            editor.attach(child["name"], to=parent["name"])
        return [actor["label"] for actor in actors]

    return rocks


def calls_in(work, *args, **kwargs):
    """The plugin's own. What the stand-in does to answer one is the engine's affair."""
    counter, profiler = itertools.count(), sys.getprofile()

    def count(frame, *_):
        if "callboard_editor" in (frame.f_back or frame).f_code.co_filename:
            next(counter)

    sys.setprofile(count)
    try:
        result = work(*args, **kwargs)
    finally:
        sys.setprofile(profiler)
    return next(counter), result


@pytest.mark.parametrize("name", BATCHES)
def test_a_batch_and_its_read_back(rocks, run, described, name):
    def cost(count):
        actions = BATCHES[name](rocks(count))
        calls, result = calls_in(run, *actions, expected=list(described().values()))
        assert (result["outcome"], len(result["actors"])) == ("applied", count)
        return calls

    assert cost(MANY) / cost(FEW) < 4.2


def test_a_batch_that_is_rolled_back(rocks, editor, run):
    def cost(count):
        actions = BATCHES["a value for each"](rocks(count))
        editor.fail("set_actor_transform", "Locked", after=count - 1)
        calls, result = calls_in(run, *actions)
        assert result["outcome"] == "failed"
        return calls

    assert cost(MANY) / cost(FEW) < 4.2


def test_scanning_and_sending_a_level_that_is_all_selected(rocks, editor, monkeypatch):
    """On a clock where an engine call takes 10 microseconds, and a frame 10 milliseconds."""
    scanning = importlib.import_module("callboard_editor.scanner")
    frames = [0]

    class Clock:
        @staticmethod
        def perf_counter():
            return frames[0] / 100 + editor.engine_calls() / 100_000

    monkeypatch.setattr(scanning, "time", Clock)

    def frames_until(scanner, done):
        began = frames[0]
        while not done():
            assert frames[0] - began < 2000
            frames[0] += 1
            scanner.scan(0.01)
        return frames[0] - began

    def cost(count):
        labels, outbox, heard = rocks(count), scanning.Outbox({}), {}
        change = outbox.change

        def listen(actors=(), removed=()):
            heard.update((actor["label"], actor["location"]) for actor in actors)
            change(actors, removed)

        monkeypatch.setattr(outbox, "change", listen)
        scanner = scanning.Scanner(LEVEL_JSON["mapName"], outbox)
        calls, taken = calls_in(frames_until, scanner, lambda: len(heard) == len(labels))
        outbox.delivered(outbox.take())
        sending, message = calls_in(outbox.take)
        assert len(message.body["actors"]) == count
        return calls + sending, taken

    (few_calls, few_frames), (many_calls, many_frames) = cost(FEW), cost(MANY)
    assert many_calls / few_calls < 4.5
    assert many_frames / few_frames < 4.5
