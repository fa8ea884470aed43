import pytest

from orchestration.composer.runs import worker
from tests.orchestration.agent_stub import AgentStub
from tests.orchestration.composer.driving import Composer


@pytest.fixture
def composer(api, monkeypatch):
    monkeypatch.setattr(worker, "RETRY_PAUSE_SECONDS", 0)
    return Composer(api.get, api.post)


@pytest.fixture
def agent():
    with AgentStub() as stub:
        yield stub
