"""A request is adapted to what its model refuses, once."""

import pytest

from planner.providers import ProviderError
from planner.providers.errors import NoTools
from tests.provider_stub import completion

SCHEMA = {"type": "object"}
OUT_OF_ROOM = "Could not finish the message because max_tokens or model output limit was reached."


def sent(stub, parameter):
    return [request.body.get(parameter) for request in stub.requests]


@pytest.mark.parametrize(
    "refusal",
    [
        "This response_format type is unavailable now",
        "'response_format.type' must be 'json_object'",
        "json_schema is not available with this model",
        "Failed to parse grammar",
    ],
)
def test_a_schema_that_is_refused_in_any_words_is_left_out_from_then_on(stub, ask, refusal):
    stub.fail(400, refusal)
    stub.say("hi")
    ask(schema=SCHEMA), ask(schema=SCHEMA), ask(schema=SCHEMA, model="other")
    assert [*map(bool, sent(stub, "response_format"))] == [True, False, False, True]


def test_nothing_is_learnt_from_a_change_that_did_not_help(stub, ask):
    stub.fail(400, "Request contains an invalid argument.")
    for _ in range(2):
        with pytest.raises(ProviderError, match="invalid argument"):
            ask("gemini", schema=SCHEMA)
    configs = sent(stub, "generationConfig")
    assert ["responseJsonSchema" in config for config in configs] == [True, False, True, False]


def test_a_bad_key_is_not_blamed_on_the_schema(stub, ask):
    stub.fail(400, details=[{"reason": "API_KEY_INVALID"}])
    with pytest.raises(ProviderError, match="rejected the API key"):
        ask("gemini", schema=SCHEMA)
    assert len(stub.requests) == 1


def test_a_local_model_is_asked_not_to_think_and_may_refuse_several_things(stub, ask):
    stub.fail(400, 'invalid think value: "none"')
    stub.fail(422, "response_format is not allowed")
    stub.say("hi")
    assert ask("ollama", schema=SCHEMA) == "hi"
    assert sent(stub, "reasoning_effort") == ["none", None, None]


def test_a_reasoning_model_costs_two_requests_and_then_one(stub, ask):
    stub.fail(400, "Only the default is allowed.", param="temperature", code="unsupported_value")
    stub.say("hi")
    ask("openai"), ask("openai")
    assert sent(stub, "temperature") == [0.2, None, None]
    assert sent(stub, "max_completion_tokens") == [1200, 16_000, 16_000]


def test_a_limit_that_comes_as_an_error_is_raised_too(stub, ask):
    stub.fail(400, OUT_OF_ROOM)
    with pytest.raises(ProviderError, match="thinking; raise OPENAI_MAX_TOKENS"):
        ask("openai")
    assert sent(stub, "max_completion_tokens") == [1200, 16_000]


def test_the_tokens_of_an_answer_that_was_cut_off_count_too(stub, ask_with_tools):
    usage = {"usage": {"prompt_tokens": 10, "completion_tokens": 7}}
    stub.reply(completion("", "length", reasoning="Hmm") | usage)
    stub.reply(completion("hi") | usage)
    used = ask_with_tools("openai").usage
    assert (used.input, used.output) == (20, 14)


def test_a_model_that_calls_tools_only_without_thinking_thinks_at_other_times(
    stub, ask, ask_with_tools
):
    said = "Function tools with reasoning_effort are not supported; set reasoning_effort to 'none'."
    stub.fail(400, said, param="reasoning_effort")
    stub.say("hi")
    ask_with_tools("openai"), ask("openai"), ask_with_tools("openai")
    assert sent(stub, "reasoning_effort") == [None, "none", None, "none"]


@pytest.mark.parametrize(
    ("provider", "status", "refusal", "requests"),
    [
        ("ollama", 400, "registry/gemma does not support tools", 1),
        ("llamacpp", 500, "tools param requires --jinja flag", 1),
        ("openrouter", 404, "No endpoints found that support tool use.", 1),
        ("gemini", 400, "Function calling is not enabled for models/gemma", 1),
        ("llamacpp", 400, "The request exceeds the available context size.", 2),
    ],
)
def test_only_a_lack_of_tools_is_remembered(
    stub, ask_with_tools, provider, status, refusal, requests
):
    stub.fail(status, refusal)
    for _ in range(2):
        with pytest.raises(NoTools):
            ask_with_tools(provider)
    assert len(stub.requests) == requests
