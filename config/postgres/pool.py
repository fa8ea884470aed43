"""A bounded set of connections, shared by a process's threads.

psycopg's own pool backs off for minutes after an outage, and reports every cause as a timeout.
This one connects in the caller's thread, so it fails at once, with the cause, and recovers at once.
"""

import threading
from collections.abc import Callable
from typing import Any

import psycopg
from psycopg.pq import TransactionStatus

Connection = psycopg.Connection[Any]

_WAIT_SECONDS = 20


class Pool:
    def __init__(self, size: int) -> None:
        self._places = threading.BoundedSemaphore(size)
        self._idle: list[Connection] = []

    def take(self, connect: Callable[[], Connection]) -> Connection:
        if not self._places.acquire(timeout=_WAIT_SECONDS):
            raise psycopg.OperationalError(
                "every connection to the database is busy; raise AGENT_DB_CONNECTIONS"
            )
        try:
            while connection := self._pop():
                if _is_alive(connection):
                    return connection
                connection.close()
            return connect()
        except BaseException:
            self._places.release()
            raise

    def give_back(self, connection: Connection, *, reusable: bool) -> None:
        if reusable and connection.pgconn.transaction_status == TransactionStatus.IDLE:
            self._idle.append(connection)
        else:
            connection.close()
        self._places.release()

    def close_idle(self) -> None:
        while connection := self._pop():
            connection.close()

    def _pop(self) -> Connection | None:
        try:
            return self._idle.pop()
        except IndexError:
            return None


def _is_alive(connection: Connection) -> bool:
    """Costs no round trip: a server that stopped has left its goodbye and the end of the stream."""
    try:
        connection.pgconn.consume_input()
        connection.pgconn.consume_input()
    except psycopg.OperationalError:
        return False
    return True
