"""`callboard move-to-postgres`: copies an SQLite install into the database of DATABASE_URL.

Rows go as SQLite stores them, through COPY, in one transaction. The ORM would restamp times, and
could not tell JSON's null from SQL's.
"""

import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, get_args

import psycopg
from django.apps import apps
from django.core.management.color import no_style
from django.db import DatabaseError, connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import JSONField, Model
from pydantic_core import to_json

from config.callers import OWNER
from config.operations import CannotProceed
from config.operations.backup import open_existing
from config.runtime.database import migrate_if_needed
from planner.wire.json import UNSTORABLE
from sessions_app.logs import DailyFiles, Kind
from sessions_app.logs.models import LogEntry

# What migrating and starting put there. Nobody can edit these without leaving a row elsewhere:
# a login or a token.
_SEEDED = frozenset(
    {
        "auth.Group",
        "auth.Group_permissions",
        "auth.Permission",
        "auth.User",
        "avatar.Avatar",
        "avatar.Display",
        "avatar.WorkMood",
        "contenttypes.ContentType",
        "sessions_app.Editor",
        "sessions_app.EditorActor",
        "social.Character",
        "social.Phrase",
    }
)
_MAYBE_UNSTORABLE = re.compile(r"\\u(0000|d[89a-f])", re.IGNORECASE)


@dataclass
class Moved:
    rows: int = 0
    log_entries: int = 0
    mended: int = 0
    """Values that held a NUL or half an emoji, which PostgreSQL cannot store."""

    def __str__(self) -> str:
        mended = f"In {self.mended:,} of the values, a NUL or half an emoji became U+FFFD.\n"
        return (
            f"Moved {self.rows:,} rows and {self.log_entries:,} log entries.\n"
            f"{mended if self.mended else ''}"
            "Saved API keys were not moved. To log in as the local owner, "
            "run `callboard manage changepassword owner`."
        )


def move(database: Path, logs: Path) -> Moved:
    models = apps.get_models(include_auto_created=True)
    moved = Moved()
    with _held(database) as source:
        _check_migrations(source, database)
        _check_nobody_is_connected()
        migrate_if_needed()
        try:
            with transaction.atomic(), connection.cursor() as cursor:
                tables = ", ".join(_quoted(model._meta.db_table) for model in models)
                cursor.execute(f"LOCK TABLE {tables}")
                _check_unused(models)
                cursor.execute(f"TRUNCATE {tables}")
                for model in models:  # in any order: foreign keys are checked at the commit
                    _copy_table(source, model, moved)
                for statement in connection.ops.sequence_reset_sql(no_style(), models):
                    cursor.execute(statement)
                _copy_logs(logs, moved)
        except (DatabaseError, psycopg.Error, OSError) as error:
            cause = " ".join(str(error).split())[:400]
            raise CannotProceed(f"nothing was moved: {cause}") from None
    with connection.cursor() as cursor:
        cursor.execute(f"ANALYZE {tables}")
    return moved


@contextmanager
def _held(database: Path) -> Iterator[sqlite3.Connection]:
    """Keeps every other process out, since what it wrote now would be left behind."""
    try:
        with closing(open_existing(database, timeout=1)) as source:
            source.text_factory = lambda raw: raw.decode(errors="surrogateescape")
            source.execute("PRAGMA locking_mode = EXCLUSIVE")
            source.execute("BEGIN EXCLUSIVE")
            yield source
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise CannotProceed(f"{database} is in use; stop Callboard first") from None
        raise CannotProceed(f"{database} cannot be read ({error}); nothing was moved") from None


def _check_migrations(source: sqlite3.Connection, database: Path) -> None:
    is_ours = source.execute("SELECT 1 FROM sqlite_master WHERE name = 'django_migrations'")
    query = "SELECT app, name FROM django_migrations"
    applied = set(source.execute(query)) if is_ours.fetchone() else set()
    known = set(MigrationLoader(None).graph.nodes)
    if applied - known:
        raise CannotProceed(f"{database} is from a newer Callboard; upgrade this one")
    if known - applied:
        raise CannotProceed(
            f"{database} is from an older version; first run `callboard manage migrate` on it, "
            "without DATABASE_URL, REDIS_URL and SECRET_KEY"
        )


def _check_nobody_is_connected() -> None:
    try:
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
                " AND pid <> pg_backend_pid() AND backend_type = 'client backend'"
            )
            (others,) = cursor.fetchone()
    except DatabaseError:
        return  # migrating meets the same fault, and words it
    if others:
        raise CannotProceed(
            "the PostgreSQL database is in use; stop web, worker, beat and any other client first"
        )


def _check_unused(models: list[type[Model]]) -> None:
    for model in models:
        rows = model._base_manager.all()
        if model._meta.label == "auth.User":
            rows = rows.exclude(username=OWNER)
        elif model._meta.label in _SEEDED:
            continue
        if rows.exists():
            raise CannotProceed(
                f"the PostgreSQL database already holds data, in {model._meta.db_table}; "
                "point DATABASE_URL at a new, empty one"
            )


def _copy_table(source: sqlite3.Connection, model: Any, moved: Moved) -> None:
    table, fields = model._meta.db_table, model._meta.local_concrete_fields
    columns = ", ".join(_quoted(column.column) for column in fields)
    are_json = [isinstance(column, JSONField) for column in fields]
    statement = f"COPY {_quoted(table)} ({columns}) FROM STDIN"
    with connection.cursor() as cursor, cursor.copy(statement) as copy:
        for row in source.execute(f"SELECT {columns} FROM {_quoted(table)} ORDER BY rowid"):
            storable = list(map(_storable, row, are_json))
            moved.mended += sum(old != new for old, new in zip(row, storable, strict=True))
            copy.write_row(storable)
            moved.rows += 1


def _storable(value: object, is_json: bool) -> object:
    if not isinstance(value, str):
        return value
    if is_json and _MAYBE_UNSTORABLE.search(value):
        parsed = json.loads(value)
        if (mended := _mended(parsed)) != parsed:
            return json.dumps(mended)
    return _mended(value)


def _mended(value: Any) -> Any:
    match value:
        case str():
            return UNSTORABLE.sub("\ufffd", value)
        case list():
            return [_mended(item) for item in value]
        case dict():
            return {_mended(key): _mended(item) for key, item in value.items()}
    return value


def _copy_logs(folder: Path, moved: Moved) -> None:
    statement = f"COPY {_quoted(LogEntry._meta.db_table)} (kind, line, created_at) FROM STDIN"
    with connection.cursor() as cursor, cursor.copy(statement) as copy:
        for kind in get_args(Kind):
            for entry in DailyFiles(folder).oldest_first(kind):
                copy.write_row([kind, to_json(entry).decode(), _written_at(entry)])
                moved.log_entries += 1


def _written_at(entry: dict[str, Any]) -> datetime:
    try:
        return datetime.fromisoformat(entry["timestamp"]).astimezone(UTC)
    except (KeyError, TypeError, ValueError, OverflowError):
        return datetime.now(UTC)


def _quoted(name: str) -> str:
    return connection.ops.quote_name(name)
