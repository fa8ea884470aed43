"""Brings the database up to date before a process starts its work."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command
from django.db import Error as DatabaseError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

_MIGRATION_LOCK = int.from_bytes(b"callbrd")


def migrate_if_needed() -> None:
    """Asking first spares an ordinary start the checks and signals of `migrate`."""
    try:
        with _one_process_at_a_time() if connection.vendor == "postgresql" else nullcontext():
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                # Migrating leaves much garbage, which the process would otherwise keep for good.
                gc.freeze()
                gc.enable()
                call_command("migrate", interactive=False, verbosity=0)
                gc.collect()
    except (DatabaseError, CommandError, OSError) as error:
        raise ImproperlyConfigured(cannot_open(error)) from None


def cannot_open(error: Exception) -> str:
    if not settings.STUDIO_MODE:
        return (
            f"the database {settings.AGENT_DB_PATH} cannot be opened ({error}); "
            "repair it, or set AGENT_DB_PATH to another file"
        )
    cause = " ".join(str(error).partition("\n")[0].split())
    return (
        f"the database {connection.settings_dict['NAME']} cannot be opened ({cause}); "
        "check DATABASE_URL, and that PostgreSQL is running"
    )


@contextmanager
def _one_process_at_a_time() -> Iterator[None]:
    # The open cursor keeps the connection, and with it the lock.
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_MIGRATION_LOCK])
