import sqlite3
from contextlib import closing
from itertools import count

import psutil
import pytest
from django.test import RequestFactory

from config.api.refusals import server_error
from tests.operations.running import plugin_of
from tests.plugin import Plugin
from tests.process import Callboard

NO_BYTECODE = {"PYTHONDONTWRITEBYTECODE": 1}  # Python would keep a file that the limit cut short
needs_rlimit = pytest.mark.skipif(not psutil.LINUX, reason="limits another process's file size")


def test_the_log_routes_say_why_entries_are_missing_until_one_is_written(api, settings, tmp_path):
    folder = settings.AGENT_TASK_LOG_PATH = tmp_path / "logs"
    folder.write_bytes(b"a file in the folder's place")
    assert Plugin(api.post).plan("move up 50")["actions"]
    warning = api.get("/v1/task/logs").json()["warning"]
    assert "Not a directory" in warning
    assert "AGENT_TASK_LOG_PATH" in warning

    folder.unlink()
    Plugin(api.post).plan("move up 50")
    logs = api.get("/v1/task/logs").json()
    assert (logs["count"], "warning" in logs) == (1, False)


def test_a_storage_fault_outside_a_view_is_named_too():
    try:
        raise OSError(28, "No space left on device")
    except OSError:
        answer = server_error(RequestFactory().post("/login"))
    assert b"Storage failed (No space left on device)" in answer.content


@needs_rlimit
@pytest.mark.proof
def test_a_full_disk_refuses_steps_whole_and_needs_no_restart(tmp_path):
    with Callboard(tmp_path, NO_BYTECODE) as server:
        plugin, process = plugin_of(server), psutil.Process(server.process.pid)
        chat = plugin.new_chat()
        task = plugin.task("move up 50 then rotate yaw 90", mode="chat", chatId=chat)
        started = [plugin.ok("/v1/session/start", task)["decision"]]
        room = max(path.stat().st_size for path in tmp_path.glob("agent.db*")) + 200_000
        process.rlimit(psutil.RLIMIT_FSIZE, (room, psutil.RLIM_INFINITY))
        for attempt in count():
            answer = plugin.post("/v1/session/start", task)
            if answer.status_code != 200 or attempt > 5000:
                break
            started.append(answer.json()["decision"])
        assert (answer.status_code, answer.json()["ok"]) == (500, False)
        assert answer.json()["error"].startswith("Storage failed (")

        process.rlimit(psutil.RLIMIT_FSIZE, (1, psutil.RLIM_INFINITY))
        refused = plugin.post("/v1/session/approve", plugin.approval(started[0]))
        assert "free space" in refused.json()["error"]
        assert plugin.resume(started[0])["status"] == "awaiting_approval"
        assert server.http.get(f"/v1/chats/{chat}/history").status_code == 200

        process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2)
        assert {plugin.approve(session)["status"] for session in started} == {"ready_to_execute"}
        server.kill()
    with closing(sqlite3.connect(tmp_path / "agent.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert database.execute("PRAGMA foreign_key_check").fetchall() == []
        rows = [
            database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
            for table in ("plans", "sessions", "session_actions")
        ]
    assert rows == [len(started), len(started), 2 * len(started)]


@needs_rlimit
@pytest.mark.proof
def test_a_log_line_cut_off_by_a_full_disk_spoils_no_other(tmp_path):
    with Callboard(tmp_path, NO_BYTECODE) as server:
        plugin, process = plugin_of(server), psutil.Process(server.process.pid)
        plugin.plan("move up 1")
        (log,) = tmp_path.glob("*-task-log.jsonl")
        with log.open("ab") as file:  # larger than the database, so that it alone meets the limit
            file.write(b" " * 20_000_000 + b"\n")
        process.rlimit(psutil.RLIMIT_FSIZE, (log.stat().st_size + 50, psutil.RLIM_INFINITY))
        assert plugin.plan("move up 2")["actions"]
        assert "The task log is losing entries (File too large)" in server.output
        assert 'entries_lost_total{process="0"} 1.0' in server.http.get("/metrics").text

        process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2)
        plugin.plan("move up 3")
        entries = server.http.get("/v1/task/logs").json()["entries"]
    assert [entry["request"]["prompt"] for entry in entries] == ["move up 1", "move up 3"]


@needs_rlimit
@pytest.mark.proof
@pytest.mark.parametrize("command", ["serve", "backup"])
def test_a_command_on_a_full_disk_says_so_and_can_be_run_again(tmp_path, command):
    server = Callboard(tmp_path)
    if command == "backup":
        server.run("manage", "migrate")
    cramped = Callboard(tmp_path, NO_BYTECODE, ["prlimit", "--fsize=100000", *server.command])
    run = cramped.run(command)
    assert (run.returncode, run.stderr.count("\n"), "disk" in run.stderr) == (1, 1, True)
    assert list(tmp_path.glob("backups/*")) == []
    with server:
        assert plugin_of(server).plan("move up 50")["actions"]
