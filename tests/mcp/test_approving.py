"""What a client can show of a waiting plan. None of it approves."""

import pytest
from mcp_types import ElicitResult

from tests.mcp.connecting import connected, decide


@pytest.mark.parametrize("action", ["accept", "decline"])
def test_a_client_that_can_open_pages_is_sent_to_ours_and_the_plan_waits_once(sandbox, action):
    asked = []

    async def elicit(_, request):
        asked.append(request)
        return ElicitResult(action=action)

    waiting = sandbox.http.get("/approvals/count").text
    with connected(sandbox.url, elicit=elicit) as client:
        report = client.plan_request(prompt="delete the Bench")
        assert client.plan_request(prompt="move the Bench")["outcome"] == "nothing_done"
    (request,) = asked
    assert (request.mode, request.url, report["outcome"]) == ("url", report["url"], "waiting")
    assert "Delete Bench" in request.message
    decide(sandbox, report, approved=False)
    assert sandbox.http.get("/approvals/count").text == waiting


def test_on_an_older_protocol_the_url_is_only_in_the_reply(sandbox):
    async def elicit(*_):
        raise AssertionError("that protocol cannot ask")

    with connected(sandbox.url, mode="legacy", elicit=elicit) as client:
        report = client.plan_request(prompt="delete the Bench")
    assert report["outcome"] == "waiting"
    decide(sandbox, report, approved=False)
