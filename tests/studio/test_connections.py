"""Django's pool as Callboard sets it up, on a real PostgreSQL."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import OperationalError, transaction
from django.db.utils import ConnectionHandler
from django.utils.connection import ConnectionProxy

from config.runtime import database as runtime
from config.runtime.studio import configuration
from planner import connections
from tests.services import Postgres

pytestmark = pytest.mark.proof


@pytest.fixture(scope="module")
def postgres(tmp_path_factory):
    with Postgres(tmp_path_factory.mktemp("postgres")) as server:
        yield server


@pytest.fixture
def database(postgres, django_db_blocker, monkeypatch):
    """A new database, with a pool of eight."""
    settings = configuration.database(postgres.new_database(), 8)
    handler = ConnectionHandler({"default": {}, "pooled": settings})
    database = ConnectionProxy(handler, "pooled")
    monkeypatch.setattr(connections, "connection", database)
    monkeypatch.setattr(runtime, "connection", database)
    monkeypatch.setattr(transaction, "connections", handler)
    with django_db_blocker.unblock():
        yield database
        database.close()
        database.close_pool()


def ask(database, sql):
    try:
        with database.cursor() as cursor:
            cursor.execute(sql)
            return cursor.fetchone()[0] if cursor.description else None
    finally:
        connections.release()


def test_a_transaction_keeps_its_connection_through_a_wait(database):
    with transaction.atomic("pooled"):
        assert ask(database, "SELECT txid_current()") == ask(database, "SELECT txid_current()")


def test_the_first_statement_after_a_restart_succeeds_though_the_whole_pool_is_dead(
    database, postgres
):
    runtime.tend_pool()
    together = threading.Barrier(8)

    def fill(_):
        database.ensure_connection()
        together.wait(60)
        connections.release()

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(fill, range(8)))
    postgres.restart()
    assert ask(database, "SELECT 1") == 1


def test_a_statement_sent_during_an_outage_is_answered_when_it_ends(database, postgres):
    runtime.tend_pool()
    ask(database, "SELECT 1")
    postgres.kill()
    with ThreadPoolExecutor(1) as pool:
        try:
            answer = pool.submit(ask, database, "SELECT 1")
            with pytest.raises(OperationalError, match="refused"):
                runtime.check_reachable()
            time.sleep(3)  # the pool has given up by now
        finally:
            postgres.start()
        assert answer.result() == 1
