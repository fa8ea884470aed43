import pytest
from django.core.cache import cache

from tests.access.team import Team


@pytest.fixture
def team(db, settings, monkeypatch):
    """A server that needs accounts, with one caller of each kind."""
    settings.CALLER_IS_OWNER = False
    monkeypatch.setattr("channels.db.close_old_connections", lambda: None)  # keeps the test's own
    cache.clear()
    yield Team()
    cache.clear()


@pytest.fixture
def two_people(team, settings):
    settings.AGENT_REQUIRE_SECOND_PERSON = True
