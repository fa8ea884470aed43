"""A release's saved databases: where they are, and how to count and read what is in one."""

import contextlib
import hashlib
import sqlite3
from pathlib import Path

FOLDER = Path(__file__).parent
# For these fixtures alone. The saved API key can be read only with the key that encrypted it.
SECRET_KEY = "saved-release-fixture-" + "0123456789abcdefghij" * 2


def sqlite_counts(path):
    with contextlib.closing(sqlite3.connect(path)) as database:
        listing = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
        return _counts(lambda sql: database.execute(sql).fetchall(), listing)


def postgres_counts(postgres):
    return _counts(postgres.query, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")


def _counts(query, listing):
    tables = sorted(name for (name,) in query(listing))
    return {table: query(f'SELECT count(*) FROM "{table}"')[0][0] for table in tables}


def ask(http, question):
    """A question is a path to GET, or a session's id."""
    if question.startswith("/"):
        answer = http.get(question)
    else:
        answer = http.post("/v1/session/resume", json={"sessionId": question})
    assert answer.status_code == 200, f"{question}: {answer.text}"
    if "json" in answer.headers["Content-Type"]:
        return answer.json()
    return hashlib.sha256(answer.content).hexdigest()


def missing(saved, now, place=""):
    """Where `now` does not say what `saved` did. A later release may add fields."""
    if isinstance(saved, dict) and isinstance(now, dict):
        for key, value in saved.items():
            yield from missing(value, now.get(key), f"{place}.{key}")
    elif isinstance(saved, list) and isinstance(now, list) and len(saved) == len(now):
        for index, pair in enumerate(zip(saved, now, strict=True)):
            yield from missing(*pair, f"{place}[{index}]")
    elif saved != now:
        yield f"{place} was {saved!r}, and is {now!r}"
