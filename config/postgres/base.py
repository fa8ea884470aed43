"""Django's PostgreSQL back end, holding a connection only for a statement or a transaction.

Django holds one until the request ends. Here a hundred threads may be waiting on providers, agents
and long polls, and PostgreSQL allows a hundred connections in all. So session state, such as `SET`
or an advisory lock, lasts only while its cursor or transaction is open.
"""

from functools import cached_property, partial
from typing import Any

from django.db.backends import utils
from django.db.backends.postgresql import base
from psycopg import IsolationLevel

from config.postgres.pool import Connection, Pool

_pools: dict[tuple[object, ...], Pool] = {}


class _Cursor(utils.CursorWrapper):
    def close(self) -> None:
        try:
            self.cursor.close()
        finally:
            self.db.cursor_closed(self.cursor)


class _DebugCursor(_Cursor, base.CursorDebugWrapper):
    pass


class DatabaseWrapper(base.DatabaseWrapper):
    _lender: Pool | None = None
    _connecting = False

    @cached_property
    def _cursors(self) -> set[object]:
        return set()

    def connect(self) -> None:
        self._connecting = True
        try:
            super().connect()
        finally:
            self._connecting = False

    def get_new_connection(self, conn_params: dict[str, Any]) -> Connection:
        self._cursors.clear()
        self.isolation_level = IsolationLevel.READ_COMMITTED
        pool = self._shared_pool()
        connection = pool.take(partial(super().get_new_connection, conn_params))
        self._lender = pool
        return connection

    def get_autocommit(self) -> bool:
        return self.connection is None or self.autocommit  # asking must not take a connection

    def set_autocommit(self, autocommit: bool, *args: Any, **kwargs: Any) -> None:
        try:
            super().set_autocommit(autocommit, *args, **kwargs)
        except BaseException:
            if not (self.in_atomic_block or self._connecting):
                self.close()
            raise
        self._give_back_if_idle()

    def make_cursor(self, cursor: Any) -> _Cursor:
        self._cursors.add(cursor)
        return _Cursor(cursor, self)

    def make_debug_cursor(self, cursor: Any) -> _DebugCursor:
        self._cursors.add(cursor)
        return _DebugCursor(cursor, self)

    def cursor_closed(self, cursor: object) -> None:
        self._cursors.discard(cursor)
        self._give_back_if_idle()

    def close_pool(self) -> None:
        self._shared_pool().close_idle()

    def _give_back_if_idle(self) -> None:
        if self.autocommit and not (self._cursors or self.in_atomic_block or self._connecting):
            self.close()

    def _close(self) -> None:
        lender, self._lender = self._lender, None
        if lender:
            lender.give_back(self.connection, reusable=self.autocommit and not self.in_atomic_block)

    def _shared_pool(self) -> Pool:
        key = tuple(self.settings_dict[part] for part in ("HOST", "PORT", "NAME", "USER"))
        return _pools.get(key) or _pools.setdefault(key, Pool(self.settings_dict["CONNECTIONS"]))

    def __del__(self) -> None:
        self._close()  # a thread ended with a cursor open
