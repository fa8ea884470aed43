import pytest

from planner.providers import Message, ProviderError
from tests.provider_stub import message

THOUGHT = {"type": "thinking", "thinking": "hmm", "signature": "c2ln"}


def test_anthropic_gets_its_own_headers_and_neither_a_temperature_nor_a_schema(stub, ask, key):
    stub.reply(message(THOUGHT, "one ", "two"))
    turns = Message("system", "rules"), Message("user", "a")
    assert ask("anthropic", *turns, schema={"type": "object"}) == "one two"
    [sent] = stub.requests
    assert (sent.path, sent.headers["x-api-key"]) == ("/v1/messages", key)
    assert sent.headers["anthropic-version"] == "2023-06-01"
    assert sent.body == {
        "model": "m",
        "max_tokens": 4000,
        "system": "rules",
        "messages": [{"role": "user", "content": [{"type": "text", "text": "a"}]}],
    }


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (message("no", stop_reason="refusal"), 200, "refused"),
        (message("half", stop_reason="max_tokens"), 200, "raise ANTHROPIC_MAX_TOKENS"),
        (message(), 200, "empty"),
        (message({"text": 1}), 200, "unexpected shape"),
        ({"type": "error", "error": {"type": "authentication_error"}}, 401, "rejected the API"),
        ({"error": {"message": "Low credit.", "details": {"code": 1}}}, 400, "Low credit"),
    ],
)
def test_an_unusable_answer_names_its_cause(stub, ask, body, status, cause):
    stub.reply(body, status)
    with pytest.raises(ProviderError, match=cause):
        ask("anthropic")


def test_cached_tokens_are_part_of_the_input(stub, ask_with_tools):
    usage = {"input_tokens": 5, "cache_read_input_tokens": 900, "output_tokens": 7}
    stub.reply(message("hi") | {"usage": usage})
    used = ask_with_tools("anthropic").usage
    assert (used.input, used.output) == (905, 7)


def test_the_model_list_is_paged(stub, api, key):
    stub.models = None
    stub.reply({"data": [{"id": "b"}], "has_more": True, "last_id": "b"})
    stub.reply({"data": [{"id": "a"}], "has_more": False, "last_id": "a"})
    assert api.get("/v1/models?provider=anthropic").json()["models"] == ["a", "b"]
    assert stub.requests[1].path == "/v1/models?limit=1000&after_id=b"
