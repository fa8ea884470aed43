"""A round of two calls, in each wire format."""

import pytest

from planner.providers import Message
from planner.providers.errors import Truncated
from tests.provider_stub import completion, generation, message


@pytest.fixture
def second_request(stub, ask_with_tools):
    def after(provider, first_answer):
        stub.reply(first_answer)
        stub.say("done")
        turn = ask_with_tools(provider)
        results = [Message("tool", call.arguments, answers=call) for call in turn.calls]
        ask_with_tools(provider, Message("assistant", turn.text, turn.native), *results)
        return stub.requests[1].body

    return after


def function(call_id, arguments):
    return {"id": call_id, "type": "function", "function": {"name": "find", "arguments": arguments}}


def test_chat_completions_get_their_reasoning_back_but_no_broken_arguments(second_request):
    details = [{"type": "reasoning.encrypted", "data": "c2ln"}]
    calls = [function("a", {"q": "x"}), function("b", '{"q": ')]
    answer = completion(None, "tool_calls", tool_calls=calls, reasoning_details=details)
    body = second_request("openrouter", answer)
    assert body["tools"][0]["function"].keys() == {"name", "description", "parameters"}
    assert body["messages"][2:] == [
        {
            "role": "assistant",
            "content": "",
            "tool_calls": [function("a", '{"q": "x"}'), function("b", "{}")],
            "reasoning_details": details,
        },
        {"role": "tool", "tool_call_id": "a", "content": '{"q": "x"}'},
        {"role": "tool", "tool_call_id": "b", "content": '{"q": '},
    ]


def test_anthropic_gets_its_signed_thinking_back_and_all_results_in_one_turn(second_request):
    blocks = [
        {"type": "thinking", "thinking": "hmm", "signature": "c2ln"},
        *({"type": "tool_use", "id": name, "name": "find", "input": {}} for name in "ab"),
    ]
    body = second_request("anthropic", message(*blocks, stop_reason="tool_use"))
    results = [{"type": "tool_result", "tool_use_id": name, "content": "{}"} for name in "ab"]
    assert body["tools"][0].keys() == {"name", "description", "input_schema"}
    assert body["messages"][1:] == [
        {"role": "assistant", "content": blocks},
        {"role": "user", "content": results},
    ]


def test_gemini_gets_its_signatures_back_and_all_results_in_one_turn(second_request):
    parts = [
        {"functionCall": {"name": "find", "args": {}}, "thoughtSignature": "c2ln"},
        {"functionCall": {"name": "find", "id": "b"}},
    ]
    body = second_request("gemini", generation(*parts))
    result = {"name": "find", "response": {"output": "{}"}}
    results = [{"functionResponse": result}, {"functionResponse": result | {"id": "b"}}]
    assert "parametersJsonSchema" in body["tools"][0]["functionDeclarations"][0]
    assert body["contents"][1:] == [
        {"role": "model", "parts": parts},
        {"role": "user", "parts": results},
    ]


def test_calls_that_were_cut_off_are_never_run(stub, ask_with_tools):
    stub.reply(completion("{}", "length", tool_calls=[function("a", "{}")]))
    with pytest.raises(Truncated):
        ask_with_tools()
