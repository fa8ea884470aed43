"""Whether History costs the same however many sessions are stored."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from bench.client import Client, WrongAnswer
from bench.figures import Figure, Stopwatch, Target, ratio
from bench.measures import STORED, Run

SAME_COST = Target(1.5, 1.1)
FEW = 100

_SANDBOX = "/v1/editors/sandbox"
_OLDEST = "tag Statue Zebra"
_COPIED = ("plans", "sessions", "session_actions", "session_terms")


def history(run: Run) -> Iterator[Figure]:
    with run.server("few") as few, run.server("many") as many:
        clients = {"few": Client(few.url), "many": Client(many.url)}
        for client in clients.values():
            _work(client, [_OLDEST, *["move Bench up 5", "move Table up 5"] * (FEW // 2)][:FEW])
        many.stop()
        _fill(many.folder)
        many.start()
        clients = {"few": Client(few.url), "many": Client(many.url)}
        for client in clients.values():
            client.call("POST", f"{_SANDBOX}/checkpoints", {"name": "Noon"})
            _work(client, ["move Bench up 5"] * 5)
        for what, (path, found) in {
            "page": ("/history", None),
            "list": ("/v1/sessions?limit=25", 25),
            "common word": ("/v1/sessions?limit=25&query=bench", 25),
            "rare word": ("/v1/sessions?query=zebra+statue", 1),
            "filters": ("/v1/sessions?limit=25&actor=Table&outcome=applied&person=owner", 25),
            "net change": (f"{_SANDBOX}/changes?checkpoint=Noon", None),
        }.items():
            watch = Stopwatch()
            for client in clients.values():
                if found and (count := client.call("GET", path)["count"]) != found:
                    raise WrongAnswer(f"{path} found {count} sessions, not {found}.")
            for turn in range(10 * run.rounds):
                for name in sorted(clients, reverse=bool(turn % 2)):
                    with watch.lap(name):
                        clients[name].send("GET", path)
            sides = watch.median("many"), watch.median("few")
            yield ratio(f"History: {what}, {STORED:,} / {FEW}", *sides, SAME_COST)


def _work(client: Client, prompts: list[str]) -> None:
    for prompt in prompts:
        task = {"prompt": prompt, "editorId": "sandbox", "mode": "agent"}
        decision = client.call("POST", "/v1/session/start", task)["decision"]
        while decision["status"] == "ready_to_execute":
            time.sleep(0.01)
            session = {"sessionId": decision["sessionId"]}
            decision = client.call("POST", "/v1/session/resume", session)["decision"]
        if decision["status"] != "completed":
            raise WrongAnswer(f"{prompt} did not run: {decision}")
    client.send("GET", "/v1/sessions")  # indexes them


def _fill(folder: Path) -> None:
    """Copies all but the oldest session, with their rows and terms, each copy a minute earlier."""
    copies = (STORED - FEW) // (FEW - 1) + 1
    session = "substr({}, 1, 26) || printf('%06x', n)"
    earlier = "datetime({0}, -n || ' minutes') || substr({0}, 20)"
    new = {
        ("plans", "id"): f"id + n * {FEW}",
        ("sessions", "id"): session.format("id"),
        ("sessions", "plan_id"): f"plan_id + n * {FEW}",
        ("sessions", "created_at"): earlier.format("created_at"),
        ("session_terms", "at"): earlier.format("at"),
        **{(table, "id"): "NULL" for table in _COPIED[2:]},
        **{(table, "session_id"): session.format("session_id") for table in _COPIED[2:]},
    }
    with closing(sqlite3.connect(folder / "agent.db", timeout=60)) as database, database:
        database.execute("PRAGMA cache_size = -400000")
        oldest = database.execute("SELECT plan_id, id FROM sessions ORDER BY plan_id").fetchone()
        for table in _COPIED:
            names = [row[1] for row in database.execute(f"PRAGMA table_info({table})")]
            values = ", ".join(new.get((table, name), f'"{name}"') for name in names)
            key = "session_id" if "session_id" in names else "id"
            database.execute(
                "WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies LIMIT ?)"
                f" INSERT INTO {table} SELECT {values} FROM {table}, copies WHERE {key} != ?",
                [copies, oldest[table != "plans"]],
            )


MEASURES = {"history": history}
