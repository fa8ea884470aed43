import contextlib

import pytest

from tests.orchestration.agent_stub import AgentStub


@pytest.fixture
def start_agent(api):
    """`start_agent(handler)` runs a stub and registers it as `painter`."""
    with contextlib.ExitStack() as stack:

        def start(*handler):
            agent = stack.enter_context(AgentStub(*handler))
            body = {"agent_id": "painter", "capabilities": ["paint"], "endpoint": agent.url}
            assert api.post("/register_agent", body).status_code == 201
            return agent

        yield start


@pytest.fixture
def execute(api):
    def execute(parameters=None, task_id="t1", agent_id="painter"):
        body = {"task_id": task_id, "agent_id": agent_id, "parameters": parameters}
        return api.post("/execute_agent", body)

    return execute
