"""Keeps waiting threads from using up PostgreSQL's pool.

Django lends a thread a connection until its request or task ends. A process has ten, and a hundred
threads may be waiting on models, agents and editors. So every long wait starts here.
"""

import time

from django.db import connection


def release() -> None:
    """Give this thread's connection back. Its next statement borrows another."""
    if connection.vendor == "postgresql" and not connection.in_atomic_block:
        connection.close()


def sleep(seconds: float) -> None:
    release()
    time.sleep(seconds)
