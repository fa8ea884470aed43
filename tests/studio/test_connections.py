"""The PostgreSQL back end, on a real server."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import DatabaseError, OperationalError, transaction
from django.db.utils import ConnectionHandler

from config.runtime.studio import configuration
from tests.services import Postgres

pytestmark = pytest.mark.proof


@pytest.fixture(scope="module")
def postgres(tmp_path_factory):
    with Postgres(tmp_path_factory.mktemp("postgres")) as server:
        yield server


@pytest.fixture
def database(postgres, django_db_blocker, monkeypatch):
    """Each call gives this thread's wrapper of a new database, with two connections in all."""
    handler = ConnectionHandler({"default": configuration.database(postgres.new_database(), 2)})
    monkeypatch.setattr(transaction, "connections", handler)
    with django_db_blocker.unblock():
        yield lambda: handler["default"]
        handler["default"].close_pool()


def ask(database, sql):
    with database().cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchone()[0] if cursor.description else None


def test_forty_threads_that_wait_share_two_connections(database):
    together = threading.Barrier(40)

    def work(_):
        first = ask(database, "SELECT pg_backend_pid()")
        together.wait(60)
        with transaction.atomic():
            second = ask(database, "SELECT pg_backend_pid()")
        transaction.on_commit(lambda: None)
        together.wait(60)
        return {first, second}

    with ThreadPoolExecutor(40) as pool:
        assert len(set().union(*pool.map(work, range(40)))) <= 2


def test_a_transaction_is_whole_and_a_failure_costs_no_connection(database):
    ask(database, "CREATE TABLE marks (n int)")
    heard = []
    for _ in range(3):
        with pytest.raises(DatabaseError), transaction.atomic():  # noqa: PT012
            ask(database, "INSERT INTO marks VALUES (1)")
            ask(database, "SELECT 1 / 0")
        with pytest.raises(DatabaseError):
            ask(database, "SELECT 1 / 0")
    with transaction.atomic():
        transaction.on_commit(lambda: heard.append(ask(database, "SELECT sum(n) FROM marks")))
        ask(database, "INSERT INTO marks VALUES (5)")
    assert heard == [5]


def test_the_first_statement_after_a_restart_succeeds(database, postgres):
    ask(database, "CREATE TABLE marks (n int)")
    postgres.restart()
    for _ in range(3):
        with pytest.raises(OperationalError), transaction.atomic():  # noqa: PT012
            ask(database, "INSERT INTO marks VALUES (1)")
            postgres.kill()
        with pytest.raises(OperationalError, match="refused"):
            ask(database, "SELECT 1")
        postgres.start()
    assert ask(database, "SELECT count(*) FROM marks") == 0
