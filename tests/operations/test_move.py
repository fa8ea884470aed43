import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.operations.running import documented, plugin_of
from tests.process import Callboard

pytestmark = pytest.mark.proof

MOVE = documented("move-to-postgres")
EVERY_ROW = """
import json
from django.apps import apps
tables = {m._meta.db_table: list(m._base_manager.values()) for m in apps.get_models(True)}
print(json.dumps(tables, default=str))
"""


def every_row(install):
    tables = json.loads(install.run("manage", "shell", "-v0", "-c", EVERY_ROW).stdout)
    del tables["log_entries"]
    return {
        name: sorted(rows, key=lambda row: str(next(iter(row.values()))))
        for name, rows in tables.items()
    }


def edit(folder, sql, *values):
    with closing(sqlite3.connect(folder / "agent.db")) as database, database:
        database.execute(sql, values)


@pytest.fixture(scope="module")
def used(tmp_path_factory):
    """An install with a token, a chat and a waiting session, killed with rows in its WAL file."""
    with Callboard(tmp_path_factory.mktemp("used")) as server:
        plugin = plugin_of(server)
        server.token = server.run("manage", "create_token", "owner").stdout.strip()
        server.chat = plugin.new_chat()
        plugin.plan("tab\there, \\N, \\. and 🌲", chatId=server.chat)
        plugin.post("/v1/task/plan", {"prompt": "refused \0"})
        server.session = plugin.start("move up 50", mode="chat", chatId=server.chat)
        paths = ("/v1/task/logs", "/v1/session/logs", f"/v1/chats/{server.chat}/history")
        server.answers = {path: server.http.get(path).json() for path in paths}
        server.kill()
    return server


@pytest.fixture
def folder(used, tmp_path):
    return shutil.copytree(used.folder, tmp_path / "old")


def refusal(folder, studio):
    run = Callboard(folder, studio.env).run(*MOVE)
    assert (run.returncode, run.stderr.count("\n")) == (1, 1), run.stderr
    return run.stderr


def test_everything_arrives_and_work_carries_on(used, folder, studio):
    run = Callboard(folder, studio.env).run(*MOVE)
    assert run.stdout.startswith("Moved "), run.stderr
    assert every_row(studio) == every_row(Callboard(folder))

    web = studio.add("web").start()
    web.http.headers["Authorization"] = f"Bearer {used.token}"
    assert {path: web.http.get(path).json() for path in used.answers} == used.answers
    plugin = plugin_of(web)
    plugin.approve(used.session)
    assert plugin.report(used.session)["status"] == "completed"
    assert plugin.start("move up 1", chatId=used.chat)["sessionId"]  # new ids follow the old

    assert "PostgreSQL database is in use" in refusal(folder, studio)
    web.kill()
    assert "already holds data" in refusal(folder, studio)


def test_a_running_server_is_not_moved(folder, studio):
    with Callboard(folder):
        assert "is in use; stop Callboard" in refusal(folder, studio)


def test_a_database_of_another_version_is_not_moved(folder, studio):
    edit(folder, "DELETE FROM django_migrations WHERE app = 'social'")
    assert "callboard manage migrate" in refusal(folder, studio)


def test_a_failed_move_leaves_nothing_and_can_be_run_again(folder, studio, postgres):
    def select(sql):
        return postgres.query(sql, studio.env["DATABASE_URL"])

    edit(folder, "UPDATE plans SET route = ?", "x" * 500)
    assert "nothing was moved" in (message := refusal(folder, studio))
    assert "plans, line 1, column route" in message
    assert select("SELECT count(*) FROM chats") == [(0,)]

    edit(folder, "UPDATE plans SET route = 'x'")
    edit(folder, "UPDATE chats SET title = ?", "a\0b")
    edit(folder, "UPDATE chat_details SET payload = ?", json.dumps({"\0": ["\ud83c", "🌲"]}))
    assert "became U+FFFD" in Callboard(folder, studio.env).run(*MOVE).stdout
    assert select("SELECT title FROM chats") == [("a\ufffdb",)]
    assert select("SELECT DISTINCT payload FROM chat_details") == [({"\ufffd": ["\ufffd", "🌲"]},)]
