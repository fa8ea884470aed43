import pytest

from planner.providers import Message, ProviderError
from tests.provider_stub import generation

ALL_THOUGHT = {"usageMetadata": {"thoughtsTokenCount": 1199}}


def test_gemini_gets_its_own_roles_and_the_key_in_a_header(stub, ask, key):
    stub.say("hi")
    turns = Message("system", "rules"), Message("user", "a"), Message("assistant", "b")
    ask("gemini", *turns, model="models/flash")
    [sent] = stub.requests
    assert (sent.path, sent.headers["x-goog-api-key"]) == ("/v1/models/flash:generateContent", key)
    assert sent.body == {
        "systemInstruction": {"parts": [{"text": "rules"}]},
        "contents": [
            {"role": "user", "parts": [{"text": "a"}]},
            {"role": "model", "parts": [{"text": "b"}]},
        ],
        "generationConfig": {"maxOutputTokens": 1200},
    }


def test_a_model_name_stays_one_step_of_the_path(stub, ask):
    stub.say("hi")
    ask("gemini", model="../files?x#y")
    assert stub.requests[0].path == "/v1/models/..%2Ffiles%3Fx%23y:generateContent"


def test_the_schema_keeps_only_keywords_that_gemini_knows(stub, ask):
    stub.say("{}")
    tag = {"type": "string", "const": "move", "pattern": "^m"}
    ask("gemini", schema={"properties": {"pattern": {"items": {"anyOf": [tag]}, "maxItems": 5}}})
    config = stub.requests[0].body["generationConfig"]
    assert config["responseMimeType"] == "application/json"
    assert config["responseJsonSchema"] == {
        "properties": {"pattern": {"items": {"anyOf": [{"type": "string", "enum": ["move"]}]}}}
    }


def test_parts_are_joined_and_thoughts_left_out(stub, ask):
    stub.reply(generation({"text": "hmm", "thought": True}, "one ", "two"))
    assert ask("gemini") == "one two"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"promptFeedback": {"blockReason": "SAFETY"}}, r"blocked \(SAFETY\)"),
        (generation("half", finish_reason="RECITATION"), "RECITATION"),
        (generation("half", finish_reason="MAX_TOKENS"), "raise GEMINI_MAX_TOKENS"),
        ({}, "empty"),
    ],
)
def test_only_a_finished_answer_is_accepted(stub, ask, body, cause):
    stub.reply(body)
    with pytest.raises(ProviderError, match=cause):
        ask("gemini")


@pytest.mark.parametrize("body", [ALL_THOUGHT, generation(finish_reason="MAX_TOKENS")])
def test_thinking_that_spends_the_default_limit_gets_a_higher_one(stub, ask, body):
    stub.reply(body)
    stub.say("done")
    assert ask("gemini") == "done"
    assert stub.requests[1].body["generationConfig"]["maxOutputTokens"] == 16_000


def test_a_limit_that_the_user_set_is_never_raised(stub, ask, settings):
    settings.EXPLICIT_SETTINGS = {"GEMINI_MAX_TOKENS"}
    stub.reply(ALL_THOUGHT)
    with pytest.raises(ProviderError, match="thinking; raise GEMINI_MAX_TOKENS"):
        ask("gemini")
    assert len(stub.requests) == 1


def test_the_model_list_is_paged_and_holds_only_models_that_generate(stub, api, key):
    def model(name, method="generateContent"):
        return {"name": f"models/{name}", "supportedGenerationMethods": [method]}

    stub.models = None
    stub.reply({"models": [model("pro"), model("embed", "embedContent")], "nextPageToken": "next"})
    stub.reply({"models": [model("flash")]})
    assert api.get("/v1/models?provider=gemini").json()["models"] == ["flash", "pro"]
    assert stub.requests[1].path == "/v1/models?pageSize=1000&pageToken=next"
