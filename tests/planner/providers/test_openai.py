import json

import pytest

from planner.providers import ProviderError
from tests.provider_stub import completion

SCHEMA = {"type": "object", "properties": {}, "required": [], "additionalProperties": False}
ANALYSIS = '<|channel|>analysis<|message|>maybe {"a": 2}<|end|>'


def test_openai_gets_a_strict_schema_and_the_default_limits(stub, ask, key):
    stub.say("{}")
    assert ask("openai", schema=SCHEMA) == "{}"
    [sent] = stub.requests
    assert (sent.path, sent.headers["Authorization"]) == ("/v1/chat/completions", f"Bearer {key}")
    assert sent.body == {
        "model": "m",
        "messages": [{"role": "user", "content": "hello"}],
        "temperature": 0.2,
        "max_completion_tokens": 1200,
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "answer", "strict": True, "schema": SCHEMA},
        },
    }


def test_a_local_server_gets_max_tokens_an_untouched_model_id_and_no_key(stub, ask):
    stub.say("hi")
    ask(model="C:\\models\\qwen 3.gguf")
    [sent] = stub.requests
    assert (sent.body["max_tokens"], sent.body["model"]) == (1200, "C:\\models\\qwen 3.gguf")
    assert "Authorization" not in sent.headers


@pytest.mark.parametrize("ending", ["", "/", "/v1/", "/v1/chat/completions"])
def test_a_base_url_is_understood_as_people_type_it(stub, ask, settings, ending):
    settings.LOCAL_BASE_URL = stub.url.removesuffix("/v1") + ending
    stub.say("hi")
    ask()
    assert stub.requests[0].path == "/v1/chat/completions"


@pytest.mark.parametrize(
    "body",
    [
        completion('<think>maybe {"a": 2}</think>\n{"a": 1}'),
        completion('the template opened this</think>{"a": 1}'),
        completion('<think>one</think><think>two</think>{"a": 1}'),
        completion('{"a": 1}<think>an afterthought</think>'),
        completion('{"a": 1}<think>never closed'),
        completion('<|channel>thought\nmaybe {"a": 2}<channel|>{"a": 1}'),
        completion('[THINK]maybe {"a": 2}[/THINK]{"a": 1}'),
        completion('<seed:think>maybe {"a": 2}</seed:think>{"a": 1}'),
        completion(f'{ANALYSIS}<|start|>assistant<|channel|>final<|message|>{{"a": 1}}<|return|>'),
        completion(f'{ANALYSIS}<|channel|>final <|constrain|>json<|message|>{{"a": 1}}'),
        completion(f'{ANALYSIS}{{"a": 1}}'),
        completion('analysisMaybe {"a": 2}.assistantfinal{"a": 1}'),
        completion('{"a": 1}' + " \n" * 500, "length"),
        completion('{"a": 1}', reasoning_content="thoughts"),
        completion("", reasoning_content='{"a": 1}'),
        completion(None, reasoning='{"a": 1}'),
        completion([{"type": "thinking"}, {"type": "text", "text": '{"a": 1}'}]),
        json.dumps(completion('{"a": 1}')).encode("utf-8-sig"),
    ],
)
def test_the_answer_comes_without_its_reasoning(stub, ask, body):
    stub.reply(body)
    assert ask() == '{"a": 1}'


@pytest.mark.parametrize("answer", ['{"name": "</think>"}', '```json\n{"name": "<think>"}\n```'])
def test_a_think_tag_inside_json_is_data(stub, ask, answer):
    stub.say(answer)
    assert ask() == answer


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (completion(None, refusal="I will not."), "refused: I will not"),
        (completion("", "content_filter"), "content filter"),
        (completion('{"a"', "length"), "raise LOCAL_MAX_TOKENS"),
        (completion(None), "empty"),
        (completion('<think>perhaps {"a": 1}'), "only reasoning"),
        (completion('<|channel>thought\nperhaps {"a": 1}'), "only reasoning"),
        (completion('[THINK]{"a": 1}'), "only reasoning"),
        (completion(ANALYSIS), "only reasoning"),
        (completion("", reasoning_content='Perhaps {"a": 1}. No, that is wrong.'), "only reason"),
        (completion(None, reasoning="The player wants a discount."), "only reasoning"),
        (completion('Perhaps {"a": 1}   ', "length"), "cut off"),
        (completion("", "length", reasoning="Hmm"), "while it was thinking"),
        (completion("half", "error"), "partway"),
        ({"error": "Unexpected endpoint"}, "Unexpected endpoint.*LOCAL_BASE_URL"),
        ({"choices": []}, "unexpected shape"),
        ([1], "unexpected shape"),
        (b"<html>", "unexpected shape"),
        pytest.param(b"[" * 100_000, "unexpected shape", id="deep"),
        (b'{"choices": [{"message": {"content": "\\ud800"}}]}', "unexpected shape"),
    ],
)
def test_an_unusable_answer_names_its_cause(stub, ask, body, cause):
    stub.reply(body)
    with pytest.raises(ProviderError, match=cause):
        ask()


def test_a_reasoning_model_gets_room_to_think(stub, ask):
    usage = {"completion_tokens_details": {"reasoning_tokens": 1200}}
    stub.reply(completion("", "length") | {"usage": usage})
    stub.say("done")
    assert ask("openai") == "done"
    assert [sent.body["max_completion_tokens"] for sent in stub.requests] == [1200, 16_000]


def test_a_fine_tuned_model_gets_a_schema_without_bounds(stub, ask):
    stub.say("{}")
    names = {"type": "array", "maxItems": 5, "items": {"type": "string", "maxLength": 9}}
    ask("openai", model="ft:gpt:studio", schema={"properties": {"maxItems": names}})
    assert stub.requests[0].body["response_format"]["json_schema"]["schema"] == {
        "properties": {"maxItems": {"type": "array", "items": {"type": "string"}}}
    }
