"""Starts Callboard on copies of the original server's databases and compares every row over HTTP.

Usage: python .ci/check_legacy.py [DATABASE ...]
"""

import json
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from pydantic.alias_generators import to_camel

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from tests.process import Callboard  # noqa: E402

SAMPLES = [ROOT.parent / "shared" / "plugin" / f"agent-core-v{n}.db" for n in (1, 2)]


def rows(path, query, *values):
    """Rows in the shape that the routes give them."""
    with closing(sqlite3.connect(path)) as database:
        database.row_factory = sqlite3.Row
        found = [dict(row) for row in database.execute(query, values)]
    for row in found:
        row.pop("title_auto", None)
        if "archived" in row:
            row["archived"] = bool(row["archived"])
        row["payload"] = json.loads(row.pop("payload_json", None) or "null")
    return [{to_camel(k): v for k, v in row.items() if v is not None} for row in found]


def dump(path):
    with closing(sqlite3.connect(path)) as database:
        return list(database.iterdump())


def same(what, actual, expected):
    if actual != expected:
        sys.exit(f"{what}: expected\n  {expected}\nbut got\n  {actual}")


def compare(server, reference):
    def get(path):
        return server.http.get(path).raise_for_status().json()

    chats = rows(reference, "SELECT * FROM chats ORDER BY archived, last_activity_at DESC")
    same("chats", get("/v1/chats?includeArchived=true")["chats"], chats)
    total = 0
    for chat in chats:
        query = "SELECT * FROM chat_details WHERE chat_id = ? ORDER BY created_at, rowid"
        entries = rows(reference, query, chat["id"])
        same("details", get(f"/v1/chats/{chat['id']}/details")["details"], entries)
        same("history", get(f"/v1/chats/{chat['id']}/history")["history"], entries[-100:])
        total += len(entries)
    models = rows(reference, "SELECT provider, model FROM preferred_models ORDER BY rowid")
    same("preferred models", get("/v1/models")["preferredModels"], models)
    same("the sample has chats, entries and models", bool(chats and total and models), True)
    return f"{len(chats)} chats, {total} entries and {len(models)} preferred models"


def check(sample, folder):
    reference = shutil.copyfile(sample, folder / "reference.db")
    shutil.copyfile(sample, folder / "agent.db")
    with Callboard(folder) as server:
        same("the backup is announced", "agent.db.backup-1" in server.output, True)
        compare(server, reference)
        summary = compare(server.restart(), reference)
    same("backups", [dump(path) for path in folder.glob("*.backup-*")], [dump(reference)])
    print(f"{sample.name}: {summary} are intact, also after a restart")


if __name__ == "__main__":
    for sample in map(Path, sys.argv[1:] or SAMPLES):
        with tempfile.TemporaryDirectory() as folder:
            check(sample, Path(folder))
