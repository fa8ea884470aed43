"""`sqlite_db`, for tests about SQLite itself: they run on it even if the suite is on PostgreSQL."""

from contextlib import contextmanager

import pytest
from django.core.management import call_command
from django.db import connection, connections, transaction
from django.db.utils import ConnectionHandler


@contextmanager
def _as_default(wrapper):
    from config.callers import forget_owner

    usual, connections["default"] = connections["default"], wrapper
    forget_owner()
    try:
        yield
    finally:
        connections["default"] = usual
        forget_owner()


@pytest.fixture(scope="session")
def _spare_sqlite(tmp_path_factory, django_db_blocker):
    path = tmp_path_factory.mktemp("sqlite") / "spare.db"
    wrapper = ConnectionHandler({"default": {"ENGINE": "config.runtime.sqlite", "NAME": path}})[
        "default"
    ]
    with django_db_blocker.unblock(), _as_default(wrapper):
        call_command("migrate", verbosity=0)
    return wrapper


@pytest.fixture
def sqlite_db(db, request):
    if connection.vendor == "sqlite":
        yield
        return
    with _as_default(request.getfixturevalue("_spare_sqlite")), transaction.atomic():
        yield
        transaction.set_rollback(True)
