import pytest


@pytest.fixture
def probe_routes(settings):
    settings.ROOT_URLCONF = "tests.config.probe_urls"
