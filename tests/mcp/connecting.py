"""The SDK's own client, for tests that are not async."""

from contextlib import asynccontextmanager, contextmanager
from functools import partial

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp_types import Implementation


class Assistant:
    """`assistant.find_actors(query="crate")` calls a tool that must succeed."""

    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def ask(self, method, *arguments):
        return self.portal.call(getattr(self.client, method), *arguments)

    def refusal(self, tool, **arguments):
        result = self.ask("call_tool", tool, arguments)
        assert result.is_error, result
        return result.content[0].text

    def _call(self, tool, **arguments):
        result = self.ask("call_tool", tool, arguments)
        assert not result.is_error, result.content[0].text
        return result.structured_content

    def __getattr__(self, tool):
        return partial(self._call, tool)


@contextmanager
def connected(url, name="test-assistant", mode="auto", path="/mcp", elicit=None, **http):
    @asynccontextmanager
    async def client():
        info = Implementation(name=name, version="1")
        async with httpx2.AsyncClient(trust_env=False, timeout=90, **http) as sender:
            transport = streamable_http_client(f"{url}{path}", http_client=sender)
            async with Client(
                transport, client_info=info, mode=mode, elicitation_callback=elicit
            ) as opened:
                yield opened

    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client()) as opened:
        yield Assistant(portal, opened)


def session_of(report):
    return report["decision"]["sessionId"]


def decide(server, report, approved=True, **more):
    """As a person would, on a route that is not MCP."""
    body = {"sessionId": session_of(report), "actionIndex": 0, "approved": approved}
    server.http.post("/v1/session/approve", json=body | more).raise_for_status()
