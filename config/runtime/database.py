from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor


def migrate_if_needed() -> None:
    """Asking first spares an ordinary start the checks and signals of `migrate`."""
    try:
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0)
    except (DatabaseError, CommandError, OSError) as error:
        raise ImproperlyConfigured(
            f"the database {settings.AGENT_DB_PATH} cannot be opened ({error}); "
            "repair it, or set AGENT_DB_PATH to another file"
        ) from None
