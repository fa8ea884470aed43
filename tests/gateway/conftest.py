import pytest

from sessions_app.gate import steps
from sessions_app.gateway import forwarding, tasks
from sessions_app.mcp import gateway
from tests.gateway.stand_in import TOOLSETS, StandIn


@pytest.fixture(scope="session")
def stand_in():
    with StandIn() as server:
        yield server


@pytest.fixture
def unreal(stand_in, settings, monkeypatch):
    stand_in.reset()
    settings.AGENT_UNREAL_MCP_URL = stand_in.url
    monkeypatch.setattr(forwarding, "WATCH_SECONDS", 0)
    return stand_in


class Gateway:
    """The MCP tools as their functions, and a person who decides."""

    def __init__(self, owner):
        self.by = owner

    def call(self, tool, /, **arguments):
        """The upstream's result, or the report of a session."""
        toolset = next(name for name, tools in TOOLSETS.items() if tool in tools.split())
        use = gateway.ToolUse(toolset_name=toolset, tool_name=tool, arguments=arguments)
        answer = gateway.call_tool(use, by=self.by, client="assistant", link=str)
        answer = answer if isinstance(answer, gateway.Passed) else self._finished(answer)
        return answer.result if isinstance(answer, gateway.Passed) else answer

    def approve(self, report):
        steps.resume(report.decision.session_id, by=self.by)
        steps.approve_all(report.decision.session_id, by=self.by)
        tasks.forward()
        wait = gateway.wire.Wait(session_id=report.decision.session_id, timeout_seconds=0)
        return self._finished(gateway.wait_for_session(wait, by=self.by, link=str))

    def _finished(self, waiting):
        while True:
            try:
                next(waiting)
            except StopIteration as end:
                return end.value
            tasks.forward()


@pytest.fixture
def gate(unreal, owner):
    return Gateway(owner)
