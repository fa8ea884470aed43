"""Where log entries are kept."""

import codecs
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache
from pathlib import Path
from typing import IO, Any, Literal, Protocol, get_args

from django.conf import settings
from django.core.files import locks
from pydantic_core import from_json, to_json

from sessions_app.logs.models import LogEntry

Kind = Literal["task", "session"]

_BLOCK_BYTES = 64 * 1024
_BLOCK_ROWS = 200
_ROWS_FORGOTTEN_AT_ONCE = 10_000


class LogStore(Protocol):
    def append(self, kind: Kind, entry: Mapping[str, Any]) -> None: ...

    def newest_first(self, kind: Kind) -> Iterator[dict[str, Any]]:
        """Lazy: the cost follows the entries taken, not the entries stored."""

    def forget_before(self, cutoff: datetime) -> None:
        """It may leave some for the next call."""


def log_store() -> LogStore:
    return Rows() if settings.STUDIO_MODE else _files_in(settings.AGENT_TASK_LOG_PATH)


@lru_cache(maxsize=1)
def _files_in(folder: str | Path) -> LogStore:
    return DailyFiles(Path(folder))


class Rows:
    """One row an entry."""

    def append(self, kind: Kind, entry: Mapping[str, Any]) -> None:
        LogEntry.objects.create(kind=kind, line=to_json(entry, inf_nan_mode="strings").decode())

    def newest_first(self, kind: Kind) -> Iterator[dict[str, Any]]:
        left = rows = LogEntry.objects.filter(kind=kind).order_by("-id").values_list("id", "line")
        while block := list(left[:_BLOCK_ROWS]):
            yield from filter(None, (_entry(line.encode()) for _, line in block))
            left = rows.filter(id__lt=block[-1][0])

    def forget_before(self, cutoff: datetime) -> None:
        old = LogEntry.objects.filter(created_at__lt=cutoff).values("id")[:_ROWS_FORGOTTEN_AT_ONCE]
        LogEntry.objects.filter(id__in=old).delete()


@dataclass(frozen=True)
class DailyFiles:
    """One JSON object a line, in a file for each kind and local date."""

    folder: Path

    def append(self, kind: Kind, entry: Mapping[str, Any]) -> None:
        line = to_json(entry, inf_nan_mode="strings") + b"\n"
        path = _day_file(self.folder, kind, datetime.now(settings.LOCAL_ZONE).date())
        # Appending is not atomic on Windows or on network shares, hence the lock.
        with _open_to_append(path) as file, _locked(file, locks.LOCK_EX):
            file.write(b"\n" + line if _is_torn(file) else line)
            file.flush()

    def newest_first(self, kind: Kind) -> Iterator[dict[str, Any]]:
        for path in reversed(self._days(kind)):
            # Old files may be cleared away while we read.
            with suppress(FileNotFoundError), path.open("rb", buffering=0) as file:
                yield from filter(None, map(_entry, _lines_backwards(file)))

    def oldest_first(self, kind: Kind) -> Iterator[dict[str, Any]]:
        for path in self._days(kind):
            with path.open("rb") as file:
                yield from filter(None, map(_entry, file))

    def forget_before(self, cutoff: datetime) -> None:
        first_kept = f"{cutoff.astimezone(settings.LOCAL_ZONE):%Y%m%d}"
        for kind in get_args(Kind):
            for path in self._days(kind):
                if path.name[:8] < first_kept:
                    with suppress(OSError):  # Windows keeps a file that is being read
                        path.unlink()

    def _days(self, kind: Kind) -> list[Path]:
        return sorted(self.folder.glob(f"{'[0-9]' * 8}-{kind}-log.jsonl"))


@lru_cache(maxsize=4)
def _day_file(folder: Path, kind: Kind, day: date) -> Path:
    return folder / f"{day:%Y%m%d}-{kind}-log.jsonl"


def _open_to_append(path: Path) -> IO[bytes]:
    try:
        return path.open("a+b")
    except FileNotFoundError:
        with suppress(FileExistsError):  # opening then names the fault better
            path.parent.mkdir(parents=True)
        return path.open("a+b")


@contextmanager
def _locked(file: IO[bytes], mode: int) -> Iterator[None]:
    locks.lock(file, mode)
    try:
        yield
    finally:
        locks.unlock(file)


def _is_torn(file: IO[bytes]) -> bool:
    """Whether a crash left half a line, which would spoil the next one too."""
    if file.seek(0, os.SEEK_END) == 0:
        return False
    file.seek(-1, os.SEEK_END)
    return file.read(1) != b"\n"


def _lines_backwards(file: IO[bytes]) -> Iterator[bytes]:
    end = file.seek(0, os.SEEK_END)
    pieces: list[bytes] = []  # of the line whose start is not yet found, last piece first
    while end:
        start = file.seek(max(0, end - _BLOCK_BYTES))
        # On Windows a read fails, rather than waits, while a writer holds the lock.
        with _locked(file, locks.LOCK_SH):
            block = file.read(end - start)
        first, *others = block.split(b"\n")
        for piece in reversed(others):
            yield b"".join([piece, *reversed(pieces)])
            pieces = []
        pieces.append(first)
        end = start
    yield b"".join(reversed(pieces))


def _entry(line: bytes) -> dict[str, Any] | None:
    try:
        value = from_json(line.removeprefix(codecs.BOM_UTF8), allow_inf_nan=False)
    except ValueError:
        return None
    return value if isinstance(value, dict) else None
