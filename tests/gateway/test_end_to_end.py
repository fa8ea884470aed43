"""The real process, and the SDK's client."""

import threading

import pytest

from tests.gateway.stand_in import ACTOR, SCRIPT, StandIn, ref
from tests.mcp.connecting import connected, decide, session_of
from tests.orchestration.composer.driving import until
from tests.process import Callboard

GATEWAY = {"list_toolsets", "describe_toolset", "call_tool"}


def names(assistant):
    return {tool.name for tool in assistant.ask("list_tools").tools}


def test_without_an_upstream_its_tools_are_not_listed(site):
    with connected(site.url) as assistant:
        assert not GATEWAY & names(assistant)
        assert "AGENT_UNREAL_MCP_URL" in assistant.refusal("list_toolsets")


@pytest.mark.proof
def test_killing_callboard_during_a_write_never_repeats_it(tmp_path):
    release = threading.Event()
    with StandIn() as unreal, Callboard(tmp_path, {"AGENT_UNREAL_MCP_URL": unreal.url}) as server:
        unreal.on_write, unreal.streams = lambda: release.wait(60), True
        with connected(server.url) as assistant:
            assert names(assistant) >= GATEWAY
            read = {"toolset_name": ACTOR, "tool_name": "get_label"}
            read["arguments"] = {"actor": ref("StaticMeshActor_1")}
            assert "Bench" in assistant.ask("call_tool", "call_tool", read).content[0].text
            script = {"tool_name": "execute_tool_script", "arguments": '{"script": "build()"}'}
            report = assistant.call_tool(toolset_name=SCRIPT, **script)
        decide(server, report)
        until(lambda: unreal.writes)
        server.kill()
        release.set()
        server.start()
        body = {"sessionId": session_of(report)}

        def state():
            decision = server.http.post("/v1/session/resume", json=body).json()["decision"]
            return decision["nextActionState"]

        until(lambda: state() == "unknown")
        decide(server, report)
        with connected(server.url) as assistant:
            later = assistant.call_tool(
                toolset_name=SCRIPT, **script | {"arguments": {"script": ""}}
            )
            decide(server, later)
            done = assistant.wait_for_session(sessionId=session_of(later))
        assert "ran" in done["toolResult"]["content"][0]["text"]
        assert [arguments["script"] for _, arguments in unreal.writes] == ["build()", ""]
        assert state() == "unknown"
        assert server.stop() == 0
