import pytest

from tests.plugin import Plugin
from tests.provider_stub import ProviderStub


@pytest.fixture
def plugin(api):
    return Plugin(api.post, api.get)


@pytest.fixture
def scripted(plugin, settings):
    """Starts a session whose plan comes from a model."""
    with ProviderStub() as stub:
        settings.LOCAL_BASE_URL = stub.url

        def start(actions, *stops, checks=(), **extra):
            plan = {"summary": "Harmless.", "steps": ["Apply."], "actions": actions}
            stub.say(plan | {"checks": checks} | ({"stopConditions": stops} if stops else {}))
            return plugin.start("prepare the scene for review", model="stub-model", **extra)

        yield start
