"""Whether work on a level's shape follows the actors that it touches."""

import math
import random
import time
from collections.abc import Callable, Iterator
from functools import partial

from bench.figures import Figure, Stopwatch, Target, ratio
from bench.measures import Run
from planner.scene import problems
from planner.scene.actors import Actor, Component
from planner.scene.commands import COMMANDS, Command
from planner.scene.commands.blockout import CUBE
from planner.scene.commands.scatter import Scatter
from planner.scene.commands.surface import Drop
from planner.scene.level import Level
from planner.scene.plan import Action
from planner.scene.rehearsal import rehearse
from planner.scene.scene import Scene
from planner.scene.vectors import ONE, UNROTATED, Rot, Vec

LINEAR, CONSTANT = Target(12, 10), Target(2, 1.1)
_SPACING = 400


def yard(count: int) -> list[Actor]:
    """Cubes on one floor, as dense whatever their number. One in ten floats."""
    dice, side = random.Random(1), math.ceil(math.sqrt(count))
    part = (Component("StaticMeshComponent0", "StaticMeshComponent", CUBE, ("",), True),)

    def cube(name: str, at: Vec, turn: Rot, scale: Vec) -> Actor:
        return Actor(name, name, "StaticMeshActor", at, turn, scale, (), "", part)

    half, width = side * _SPACING / 2, (side + 2) * _SPACING / 100
    actors = [cube("Floor", Vec(half, half, -50), UNROTATED, Vec(width, width, 1))]
    for n in range(1, count):
        x, y = (cell * _SPACING + dice.uniform(-140, 140) for cell in divmod(n, side))
        at = Vec(x, y, 90 if n % 10 == 0 else 50)
        actors.append(cube(f"Cube_{n}", at, Rot(0, dice.uniform(-180, 180), 0), ONE))
    return actors


def _preview(command: Command, level: Level) -> None:
    rehearsal = rehearse([Action.of(command)], Scene(level, commands=frozenset(COMMANDS)))
    rehearsal.new_problems(rehearsal.steps)


def _compare(
    name: str, work: dict[int, Callable[[], object]], rounds: int, target: Target
) -> Figure:
    watch, (small, large) = Stopwatch(time.process_time), work
    for number in range(rounds + 1):
        for size, do in work.items():
            with watch.lap(str(size) if number else "warm-up"):
                do()
    times = watch.median(str(large)), watch.median(str(small))
    return ratio(f"CPU: {name}, {large:,} / {small:,}", *times, target)


def shapes(run: Run) -> Iterator[Figure]:
    rounds = max(run.rounds // 10, 1)

    def check(actors: list[Actor]) -> None:
        problems.find(Level(actors, complete=True))  # a new level, so its index is built too

    yield _compare("check", {n: partial(check, yard(n)) for n in (2_000, 20_000)}, rounds, LINEAR)
    scatters = {
        n: partial(
            _preview, Scatter(mesh_path=CUBE, count=n, seed=1), Level(yard(n), complete=True)
        )
        for n in (500, 5_000)
    }
    yield _compare("scatter", scatters, rounds, LINEAR)
    drop = Drop(actor_names=("Cube_500",))
    drops = {n: partial(_preview, drop, Level(yard(n), complete=True)) for n in (1_000, 100_000)}
    yield _compare("drop one actor", drops, 10 * run.rounds, CONSTANT)


MEASURES = {"shapes": shapes}
