import pytest

from tests.services import Postgres, Redis


@pytest.fixture
def postgres(tmp_path):
    with Postgres(tmp_path / "postgres") as server:
        yield server


@pytest.fixture
def redis(tmp_path):
    with Redis(tmp_path / "redis") as server:
        yield server
