"""Whether an edit's cost follows what it changes, and not what else the server holds."""

import json
import sqlite3
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from itertools import count, cycle
from pathlib import Path

from bench.client import Client, WrongAnswer
from bench.editor import MAP, Editor, actors
from bench.figures import Figure, Stopwatch, Target, cpu_clock, ratio
from bench.measures import BATCH, CHECKOUT, Run
from tests.process import isolated_environment
from tests.services import Postgres, Redis, Studio

SAME_COST, LARGE_MOVE, STATEMENTS = Target(2, 1.1), Target(12, 9), Target(40, 25)

LEVEL, EDITORS, RINGS = 20_000, 30, (500, 5_000)
EDITS = 10


def selected(run: Run) -> Iterator[Figure]:
    level, prompt = actors(LEVEL), "move Crate_12 up 50"
    names = [actor["name"] for actor in level]
    with run.server("selected") as server:
        call, watch = Client(server.url).call, Stopwatch(cpu_clock(server.process.pid))
        plain, crowded = Editor(call, "plain", level), Editor(call, "crowded", level, names)
        sides = {
            "none": partial(plain.edit, prompt),
            "selected": partial(crowded.edit, prompt),
            "listed": partial(plain.edit, prompt, context={"selectionNames": names}),
        }
        grown = {}
        for name, edit in sides.items():
            edit()  # warms it up
            before = _bytes_stored(server.folder)
            _repeat(edit, EDITS)
            grown[name] = (_bytes_stored(server.folder) - before) / EDITS
        _take_turns(watch, sides, run.rounds, EDITS)
    for name, target in (("selected", SAME_COST), ("listed", None)):
        what = f"edit, {LEVEL:,} {name} / none"
        yield ratio(f"CPU: {what}", watch.mean(name), watch.mean("none"), target)
        detail = f"{grown[name]:,.0f} bytes against {grown['none']:,.0f}"
        yield Figure(f"Stored: {what}", grown[name] / grown["none"], detail, target)


def _bytes_stored(folder: Path) -> int:
    """Every value in every table, and the logs. The file itself grows by whole pages."""
    total = sum(log.stat().st_size for log in folder.glob("*.jsonl"))
    with closing(sqlite3.connect(folder / "agent.db", timeout=60)) as database:
        columns = database.execute(
            "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c"
            " WHERE t.type = 'table'"
        ).fetchall()
        for table, column in columns:
            size = f'SELECT total(length(CAST("{column}" AS BLOB))) FROM "{table}"'
            total += int(database.execute(size).fetchone()[0])
    return total


def editors(run: Run) -> Iterator[Figure]:
    level = actors(LEVEL)
    with run.server("editors") as server:
        client, watch = Client(server.url), Stopwatch(cpu_clock(server.process.pid))
        turns = [(client, Editor(client.call, f"e{number}", level)) for number in range(EDITORS)]
        _compare_updates(watch, turns, run.rounds)
    sides = watch.mean("several"), watch.mean("one")
    yield ratio(f"CPU: level update, {EDITORS} editors / one", *sides, SAME_COST)


def webs(run: Run) -> Iterator[Figure]:
    env = {"AGENT_REQUESTS_PER_MINUTE": 1_000_000}
    with (
        Postgres(run.folder / "postgres") as postgres,
        Redis(run.folder / "redis") as redis,
        Studio(run.folder / "studio", postgres.url, redis.url, workers=0, beats=0, env=env) as two,
    ):
        two.run("manage", "create_user", "bench", "--role", "admin").check_returncode()
        token = two.run("manage", "create_token", "bench").stdout.strip()
        clients = [Client(web.url, token) for web in two.webs]
        clocks = [cpu_clock(web.process.pid) for web in two.webs]
        watch = Stopwatch(lambda: sum(clock() for clock in clocks))
        editor = Editor(clients[0].call, "shared", actors(LEVEL))
        _compare_updates(watch, [(client, editor) for client in clients], run.rounds)
    sides = watch.mean("several"), watch.mean("one")
    yield ratio("CPU: level update, two webs / one", *sides, SAME_COST)


def _compare_updates(watch: Stopwatch, turns: Sequence[tuple[Client, Editor]], rounds: int) -> None:
    """Times one-actor updates that go round all the turns, and as many that keep to the first."""
    (actor,), heights = actors(1), count(1)

    def update(order: Iterator[tuple[Client, Editor]]) -> None:
        client, editor = next(order)
        moved = actor | {"location": [0, 0, next(heights)]}
        client.call("PATCH", f"{editor.path}/level", {"mapName": MAP, "actors": [moved]})

    sides = {"several": partial(update, cycle(turns)), "one": partial(update, cycle(turns[:1]))}
    _repeat(sides["several"], len(turns))  # warms it up
    _take_turns(watch, sides, rounds, BATCH)


def ring(run: Run) -> Iterator[Figure]:
    with run.server("ring") as server:
        call, watch = Client(server.url).call, Stopwatch(cpu_clock(server.process.pid))
        sides = {}
        for size in RINGS:
            editor = Editor(call, f"ring-{size}", actors(10 + size)[10:])
            _check_ring(editor)  # and warms it up
            sides[str(size)] = partial(_ring_and_undo, editor)
        _take_turns(watch, sides, max(3, run.rounds // 3), 1)
    small, large = RINGS
    times = watch.mean(str(large)), watch.mean(str(small))
    yield ratio(f"CPU: ring and undo, {large:,} / {small:,}", *times, LARGE_MOVE)


def _ring(editor: Editor) -> str:
    return editor.edit("arrange all the crates in a circle of radius 200 m", overLimit="ask")


def _ring_and_undo(editor: Editor) -> None:
    editor.undo(_ring(editor), overLimit="ask")


def _check_ring(editor: Editor) -> None:
    before = editor.places()
    session_id = _ring(editor)
    if left := sum(place == before[name] for name, place in editor.places().items()):
        raise WrongAnswer(f"The ring left {left:,} of {len(before):,} actors where they were.")
    editor.undo(session_id, overLimit="ask")
    if editor.places() != before:
        raise WrongAnswer("Undoing the ring did not put every actor back.")


def statements(run: Run) -> Iterator[Figure]:
    """In a process of its own, since only the thread that runs a statement can count it."""
    printed = subprocess.check_output(
        [sys.executable, "-m", "bench.statements"],
        cwd=run.folder,
        env=isolated_environment(run.folder / "statements") | {"PYTHONPATH": str(CHECKOUT)},
    )
    routes = json.loads(printed)
    # The wrapper sees each BEGIN, but not the COMMIT that ends it.
    commits = sum(sql.startswith("BEGIN") for seen in routes.values() for sql in seen)
    total = sum(map(len, routes.values())) + commits
    detail = ", ".join(f"{route} {len(seen)}" for route, seen in routes.items())
    yield Figure(
        "SQL statements, start to result", total, f"{detail}, commits {commits}", STATEMENTS
    )


def _take_turns(
    watch: Stopwatch, sides: Mapping[str, Callable[[], object]], rounds: int, times: int
) -> None:
    for _ in range(rounds):
        for name, work in sides.items():
            with watch.lap(name, times):
                _repeat(work, times)


def _repeat(work: Callable[[], object], times: int) -> None:
    for _ in range(times):
        work()


MEASURES = {measure.__name__: measure for measure in (selected, editors, webs, ring, statements)}
