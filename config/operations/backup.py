"""`callboard backup`: a copy of the SQLite database as it was at one instant."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from itertools import chain, count
from pathlib import Path
from uuid import uuid4

from config.operations import CannotProceed


def open_existing(database: Path, timeout: float = 20) -> sqlite3.Connection:
    """Unlike `sqlite3.connect`, this does not make an empty database of a mistyped path."""
    if not database.is_file():
        raise CannotProceed(
            f"there is no database at {database}; run this in the server's folder, "
            "or set AGENT_DB_PATH"
        )
    return sqlite3.connect(database, timeout=timeout, isolation_level=None)


def back_up(database: Path, destination: str | None) -> Path:
    """Return the new file. It gets its name only once it is whole, checked and on the disk."""
    try:
        with closing(open_existing(database)) as source:
            target = _choose_target(database, destination)
            target.parent.mkdir(parents=True, exist_ok=True)
            with _scratch_folder(target.parent) as folder:
                partial = folder / target.name
                partial.touch(mode=0o600)  # it holds every prompt, and the password hashes
                _copy(source, partial)
                _publish(partial, target)
    except (OSError, sqlite3.Error) as error:
        raise CannotProceed(
            f"no backup of {database} was made ({error}); check that the destination is a folder "
            "that can be written and has room, then run `callboard doctor`"
        ) from None
    return target


@contextmanager
def _scratch_folder(parent: Path) -> Iterator[Path]:
    """Not tempfile's: where Windows denies access, that tries two billion other names."""
    folder = parent / f".partial-{uuid4().hex}"
    folder.mkdir(mode=0o700)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _choose_target(database: Path, destination: str | None) -> Path:
    folder = database.parent / "backups"
    if destination := (destination or "").strip():
        folder = Path(os.path.expanduser(destination)).resolve()  # noqa: PTH111 (needs no home)
        if not folder.is_dir() and not destination.endswith(("/", os.sep)):
            return _unused(folder, database)
    stem = f"{database.stem}-{datetime.now(UTC):%Y%m%d-%H%M%S}"
    names = chain([f"{stem}.db"], (f"{stem}-{number}.db" for number in count(2)))
    return next(folder / name for name in names if not (folder / name).exists())


def _unused(target: Path, database: Path) -> Path:
    companions = [Path(f"{database}-{suffix}") for suffix in ("wal", "shm", "journal")]
    if target.exists() or target in companions:
        raise CannotProceed(f"{target} already exists; choose another name, or give a folder")
    return target


def _copy(source: sqlite3.Connection, path: Path) -> None:
    with closing(sqlite3.connect(path)) as copy:
        source.backup(copy)  # in one step, so from one snapshot; in WAL mode, writers carry on
        copy.execute("PRAGMA journal_mode = DELETE")  # one file is the whole backup
        (verdict,) = copy.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise CannotProceed(
            f"the database is damaged ({' '.join(verdict.split())}), so no backup was made; "
            "restore an earlier one"
        )
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def _publish(partial: Path, target: Path) -> None:
    target.touch(exist_ok=False)  # a rename alone would replace a file that has appeared since
    partial.replace(target)
