"""What a client can show of a waiting plan. None of it approves."""

import pytest
from mcp_types import ElicitResult

from tests.mcp.connecting import connected, decide, session_of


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


def test_the_agent_is_given_the_reason_for_a_rejection(assistant, sandbox):
    report = assistant.plan_request(prompt="delete the Bench")
    decide(sandbox, report, approved=False, reason="The quest needs it")
    ended = assistant.wait_for_session(sessionId=session_of(report))
    assert "The quest needs it" in ended["decision"]["message"]
    assert ended["advice"].startswith("Nothing was changed")


# What a host does for an App: it shakes hands, hands over the result, and passes on tool calls.
HOST = """({app, result}) => {
  const frame = Object.assign(document.createElement("iframe"), {srcdoc: app, width: 680});
  frame.sandbox = "allow-scripts";
  const send = (message) => frame.contentWindow.postMessage({jsonrpc: "2.0", ...message}, "*");
  addEventListener("message", async ({data: {id, method, params}}) => {
    if (method === "ui/initialize") send({id, result: {hostContext: {theme: "light"}}});
    if (method === "ui/notifications/initialized") {
      send({method: "ui/notifications/tool-result", params: result});
    }
    if (method === "ui/notifications/size-changed") frame.height = params.height;
    if (method === "tools/call") send({id, result: await callTool(params.name, params.arguments)});
    if (method === "ui/open-link") window.opened = params.url;
  });
  document.body.append(frame);
}"""


@pytest.mark.proof
def test_the_app_shows_a_plan_and_its_button_only_opens_our_page(assistant, sandbox, browser):
    def call(name, arguments):
        result = assistant.ask("call_tool", name, arguments)
        return result.model_dump(mode="json", by_alias=True, exclude_none=True)

    (tool,) = [t for t in assistant.ask("list_tools").tools if t.name == "propose_actions"]
    (app,) = assistant.ask("read_resource", tool.meta["ui"]["resourceUri"]).contents
    assert app.mime_type == "text/html;profile=mcp-app"
    add = {"meshPath": "SM_Crate", "at": [0, 600], "label": "<b>Loot</b>"}
    result = call("propose_actions", {"actions": [{"command": "layout.add", "params": add}]})
    report = result["structuredContent"]
    with browser.new_page() as page:
        page.expose_function("callTool", call)
        page.evaluate(HOST, {"app": app.text, "result": result})
        shown = page.frame_locator("iframe")
        shown.get_by_text("Add <b>Loot</b>", exact=True).wait_for()
        shown.get_by_role("img").wait_for()
        shown.get_by_role("button", name="Open in Callboard").click()
        assert page.wait_for_function("window.opened").json_value() == report["url"]
    assert assistant.preview(sessionId=session_of(report))["outcome"] == "waiting"
    decide(sandbox, report, approved=False)
