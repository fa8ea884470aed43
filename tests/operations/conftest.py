import pytest

from tests.services import Postgres, Redis, Studio


@pytest.fixture(scope="module")
def postgres(tmp_path_factory):
    with Postgres(tmp_path_factory.mktemp("postgres")) as server:
        yield server


@pytest.fixture
def redis(tmp_path):
    with Redis(tmp_path / "redis") as server:
        yield server


@pytest.fixture
def studio(postgres, redis, tmp_path):
    """On an empty database, with no process started."""
    url = postgres.new_database()
    with Studio(tmp_path / "studio", url, redis.url, webs=0, workers=0, beats=0) as studio:
        yield studio
