"""Backs up the original server's database and frees its table names."""

import logging
import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path

from django.core.management import CommandError
from django.db import connections

# Children first, so that no table is dropped while another refers to it.
TABLES = ("chat_details", "chats", "preferred_models")
PREFIX = "original_"

_logger = logging.getLogger(__name__)


def set_aside_before_migrating(using: str, **_: object) -> None:
    connection = connections[using]
    if connection.vendor != "sqlite":
        return
    path = Path(connection.settings_dict["NAME"])
    try:
        backup = set_aside(path) if path.is_file() else None
    except (OSError, sqlite3.Error) as error:
        raise CommandError(
            f"Cannot take over {path} ({error}); its data is unchanged. Stop the original server "
            "and check that the folder is writable and has room for a backup."
        ) from error
    if backup:
        _logger.warning("Found a database of the original server and backed it up to %s", backup)


def set_aside(path: Path) -> Path | None:
    """Returns the backup, or None if the database holds no tables of the original."""
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        if not _is_original(database):
            return None
        # Held from the backup to the commit, so that the backup has all that is moved.
        database.execute("BEGIN IMMEDIATE")
        if not _is_original(database):
            return None  # Another process got here first.
        backup = _back_up(path)
        for table in TABLES:
            if _columns(database, table):
                # A copy sheds the indexes and foreign keys. Renaming would keep them, and one
                # entry without a chat would then fail the key check that ends every migration.
                database.execute(
                    f"CREATE TABLE {PREFIX}{table} AS SELECT * FROM {table} ORDER BY rowid"
                )
                database.execute(f"DROP TABLE {table}")
        database.execute("COMMIT")
        return backup


def _is_original(database: sqlite3.Connection) -> bool:
    columns = _columns(database, "chats")
    return "last_activity_at" in columns and "owner_id" not in columns


def _columns(database: sqlite3.Connection, table: str) -> set[str]:
    return {name for (name,) in database.execute("SELECT name FROM pragma_table_info(?)", [table])}


def _back_up(path: Path) -> Path:
    """SQLite copies the file, so that rows which are still in its WAL file come along."""
    partial = path.with_name(f"{path.name}.backup-partial")
    partial.unlink(missing_ok=True)
    partial.touch(mode=path.stat().st_mode & 0o777)
    with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(partial)) as copy:
        source.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")
    names = (path.with_name(f"{path.name}.backup-{number}") for number in count(1))
    return partial.rename(next(name for name in names if not name.exists()))
