"""Whether a run's independent steps overlap."""

import time
from collections.abc import Iterator

from bench.client import WrongAnswer
from bench.figures import Figure, Stopwatch, Target, ratio
from bench.measures import Run
from tests.orchestration.agent_stub import AgentStub
from tests.orchestration.composer.driving import Composer, tool

PARALLEL = Target(1.5, 1.1)
TOOL_SECONDS, ROUNDS = 2, 3


def parallel(run: Run) -> Iterator[Figure]:
    watch = Stopwatch()
    with run.server("parallel") as server, AgentStub(lambda _: time.sleep(TOOL_SECONDS)) as agent:
        composer = Composer.of(server)
        composer.register("slow", agent, *(tool(name, name) for name in "abc"))
        for number in range(ROUNDS):
            for goal in ("a", "abc"):
                with watch.lap(goal):
                    composer.send(goal=list(goal), task_id=f"{goal}{number}")
                    result = composer.ending(f"{goal}{number}")["result"]
                if len(result["result"]) != len(goal):
                    raise WrongAnswer(result["message"])
    yield ratio("Time: three 2 s tools / one", watch.median("abc"), watch.median("a"), PARALLEL)


MEASURES = {"parallel": parallel}
