import json
from importlib.resources import files

import pytest

from tests.mcp.connecting import connected


@pytest.fixture(scope="module")
def assistant(site):
    with connected(site.url) as client:
        yield client


@pytest.fixture
def sandbox(site):
    """The site, with the sample level in its sandbox before and after."""
    sample = files("sessions_app.levels").joinpath("sandbox_level.json").read_bytes()

    def reset():
        site.http.put("/v1/editors/sandbox/level", json=json.loads(sample)).raise_for_status()

    reset()
    yield site
    reset()
