import os
import shutil
import sqlite3
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from config.operations import CannotProceed
from config.operations.backup import back_up
from tests.operations.running import documented, plugin_of
from tests.process import Callboard


def query(path, sql):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(sql).fetchall()


@pytest.fixture
def database(tmp_path):
    """Open, with its rows still in the WAL file."""
    path = tmp_path / "data" / "agent.db"
    path.parent.mkdir()
    with closing(sqlite3.connect(path, isolation_level=None)) as live:
        live.executescript("PRAGMA journal_mode=WAL; CREATE TABLE t (n); INSERT INTO t VALUES (1)")
        live.executescript("BEGIN; INSERT INTO t VALUES (2)")
        yield path


def test_a_backup_is_one_file_with_all_that_was_committed(database, tmp_path):
    copy = back_up(database, str(tmp_path / "new folder" / "copy.db"))
    assert query(copy, "SELECT n FROM t") == [(1,)]
    assert [path.name for path in copy.parent.iterdir()] == ["copy.db"]


def test_backups_into_a_folder_get_names_of_their_own(database):
    copies = {back_up(database, None) for _ in range(3)}
    copies.add(back_up(database, str(database.parent / "backups")))
    assert set((database.parent / "backups").iterdir()) == copies
    assert len(copies) == 4


def test_a_folder_that_windows_denies_is_refused_at_once(database, tmp_path, monkeypatch):
    tries, make = [], os.mkdir

    def deny(path, *mode):
        if Path(path).parent != tmp_path:
            return make(path, *mode)
        tries.append(path)
        assert len(tries) == 1
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(os, "mkdir", deny)
    monkeypatch.setattr(tempfile, "_os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    with pytest.raises(CannotProceed, match="Access is denied"):
        back_up(database, str(tmp_path))


@pytest.mark.parametrize("name", ["agent.db", "agent.db-wal", "agent.db-journal", "notes.txt"])
def test_no_file_is_replaced(database, name):
    notes = database.with_name("notes.txt")
    notes.write_bytes(b"mine")
    with pytest.raises(CannotProceed, match="already exists"):
        back_up(database, str(database.with_name(name)))
    assert (notes.read_bytes(), query(database, "SELECT n FROM t")) == (b"mine", [(1,)])


def test_a_missing_database_is_not_backed_up_as_an_empty_one(tmp_path):
    with pytest.raises(CannotProceed, match="no database at"):
        back_up(tmp_path / "typo.db", None)
    assert list(tmp_path.iterdir()) == []


def test_a_damaged_database_leaves_no_backup(database, tmp_path):
    damaged = back_up(database, str(tmp_path / "damaged.db"))
    damaged.write_bytes(damaged.read_bytes()[:4096] + b"\xff" * 4096)
    with pytest.raises(CannotProceed, match=r"damaged \(|malformed"):
        back_up(damaged, None)
    assert list((tmp_path / "backups").iterdir()) == []


@pytest.mark.proof
def test_a_backup_under_load_restores_every_session_answered_before_it(tmp_path):
    done, answered = threading.Event(), []

    def keep_planning():
        while not done.is_set():
            answered.append(plugin.start("move up 50 then rotate yaw 90", mode="chat"))

    with Callboard(tmp_path) as server, ThreadPoolExecutor() as clients:
        plugin = plugin_of(server)
        answered += [plugin.start("move up 50 then rotate yaw 90", mode="chat") for _ in range(5)]
        busy = [clients.submit(keep_planning) for _ in range(4)]
        before = list(answered)
        run = server.run(*documented("backup"))
        later = plugin.start("move up 1", mode="chat")
        done.set()
        for client in busy:
            client.result()
        backup = Path(run.stdout.strip())
        sizes = (
            "SELECT (SELECT count(*) FROM session_actions WHERE session_id = s.id) FROM sessions s"
        )
        assert set(query(backup, sizes)) == {(2,)}

        server.kill()
        for path in tmp_path.glob("agent.db*"):
            path.unlink()
        shutil.copy(backup, tmp_path / "agent.db")
        server.start()
        assert {plugin.approve(session)["status"] for session in before} == {"ready_to_execute"}
        assert plugin.post("/v1/session/approve", plugin.approval(later)).status_code >= 400


@pytest.mark.proof
def test_in_studio_mode_it_points_to_pg_dump(studio):
    run = studio.run("backup")
    assert (run.returncode, "pg_dump" in run.stderr) == (1, True)
