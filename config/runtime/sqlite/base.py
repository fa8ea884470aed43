"""Django's SQLite backend, with writers served in order of arrival.

SQLite makes a blocked writer sleep and retry, so under load some wait for seconds while
latecomers overtake them. A queue hands over at once. Other processes still meet SQLite's own lock.
"""

from collections.abc import Callable
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base

from config.runtime.sqlite.turns import Turns

_writers = Turns()


class DatabaseWrapper(base.DatabaseWrapper):
    _writing = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.execute_wrappers.append(self._execute)

    def _execute(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        """A write outside a transaction queues too, or it would never find a gap."""
        if self._writing or not sql.startswith(("INSERT", "UPDATE", "DELETE")):
            return execute(sql, *rest)
        self._wait()
        try:
            return execute(sql, *rest)
        finally:
            self._release()

    def _start_transaction_under_autocommit(self) -> None:
        self._wait()
        try:
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
        except BaseException:
            self._release()
            raise

    def _commit(self) -> None:
        super()._commit()  # type: ignore[misc]
        self._release()  # a failed commit keeps the turn until its rollback

    def _rollback(self) -> None:
        try:
            super()._rollback()  # type: ignore[misc]
        finally:
            self._release()

    def _close(self) -> None:
        try:
            super()._close()  # type: ignore[misc]
        finally:
            self._release()

    def _wait(self) -> None:
        if not _writers.acquire(self.settings_dict["OPTIONS"].get("timeout", 5)):
            raise OperationalError("database is locked")
        self._writing = True

    def _release(self) -> None:
        if self._writing:
            self._writing = False
            _writers.release()
