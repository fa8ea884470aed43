"""The gateway in front of excel-mcp-server, which lists its tools directly. See mcp_server.sh."""

import json
import os
import socket
import subprocess

import pytest

from tests.mcp.connecting import connected, decide, session_of
from tests.orchestration.composer.driving import until
from tests.process import Callboard, free_port, isolated_environment

ALLOW = "ToolRule.objects.create(pattern='describe_*', verdict='allow')"


@pytest.fixture
def upstream(tmp_path):
    port = free_port()
    command = [os.environ["CALLBOARD_TEST_MCP_SERVER"], "streamable-http", "--allow-dir", tmp_path]
    command += ["--host", "127.0.0.1", "--port", str(port)]

    def listens():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(command, env=isolated_environment(tmp_path)) as process:
        try:
            until(listens)
            yield f"http://127.0.0.1:{port}/mcp"
        finally:
            process.kill()


def test_a_workbook_is_made_only_once_a_person_approves(upstream, tmp_path):
    with (
        Callboard(tmp_path / "callboard", {"AGENT_UNREAL_MCP_URL": upstream}) as server,
        connected(server.url) as assistant,
    ):

        def text(tool, **arguments):
            return assistant.ask("call_tool", tool, arguments).content[0].text

        def create(name):
            return assistant.call_tool(tool_name="create_workbook", arguments={"path": name})

        assert text("list_toolsets").startswith("- tools: ")
        tools = json.loads(text("describe_toolset", toolset_name="tools"))["tools"]
        assert {"create_workbook", "describe_workbook"} <= {tool["name"] for tool in tools}

        wanted, unwanted = create("props.xlsx"), create("junk.xlsx")
        assert (wanted["decision"]["status"], list(tmp_path.glob("*.xlsx"))) == (
            "awaiting_approval",
            [],
        )
        decide(server, unwanted, approved=False)
        decide(server, wanted)
        done = assistant.wait_for_session(sessionId=session_of(wanted))
        assert (done["decision"]["status"], "toolResult" in done) == ("completed", True)
        assert [path.name for path in tmp_path.glob("*.xlsx")] == ["props.xlsx"]

        assert server.run("manage", "shell", "-c", ALLOW).returncode == 0
        assert "Sheet" in text(
            "call_tool", tool_name="describe_workbook", arguments={"path": "props.xlsx"}
        )
        assert "offers its tools directly" in server.run("doctor").stdout
