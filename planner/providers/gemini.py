"""Gemini's generateContent."""

import json
from collections.abc import Mapping
from itertools import groupby
from urllib.parse import quote

from planner.providers.errors import Declined, NoTools
from planner.providers.formats import Call, Completion, Json, Message, Question, Usage, pruned
from planner.providers.reasoning import without_reasoning
from planner.wire.shapes import Wire

# Gemini knows minItems and maxItems too, but refuses a schema whose bounds add up to about 1,000.
_KEYWORDS = frozenset(
    {"$id", "$ref", "$anchor", "type", "format", "title", "description", "enum", "required"}
    | {"minimum", "maximum", "propertyOrdering"}
)
_BAD_CALLS = ("MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL", "TOO_MANY_TOOL_CALLS")


class _FunctionCall(Wire):
    id: str = ""
    name: str
    args: Json = {}


class _Part(Wire):
    text: str = ""
    thought: bool = False
    function_call: _FunctionCall | None = None


class _Content(Wire):
    parts: tuple[Json, ...] = ()


class _Candidate(Wire):
    content: _Content = _Content()
    finish_reason: str = "no reason given"


class _Feedback(Wire):
    block_reason: str | None = None


class _Usage(Wire):
    prompt_token_count: int = 0
    candidates_token_count: int = 0
    thoughts_token_count: int = 0


class _Generation(Wire):
    candidates: tuple[_Candidate, ...] = ()
    prompt_feedback: _Feedback = _Feedback()
    usage_metadata: _Usage = _Usage()


class _Model(Wire):
    name: str
    supported_generation_methods: tuple[str, ...] = ()


class _Models(Wire):
    models: tuple[_Model, ...] = ()
    next_page_token: str | None = None


class GenerateContent:
    def optional_parameters(self, question: Question) -> Mapping[str, str]:
        # A schema that is too much for it gets a bare "invalid argument", so any error may be that.
        patterns = {"temperature": "temperature", "responseMimeType": "mime|json mode"}
        patterns["responseJsonSchema"] = ""
        config = _config(question)
        return {name: pattern for name, pattern in patterns.items() if name in config}

    def headers(self, key: str) -> Mapping[str, str]:
        return {"x-goog-api-key": key}

    def request(self, question: Question) -> tuple[str, Json]:
        turns = (message for message in question.messages if message.role != "system")
        body: Json = {
            # The results of one turn's calls must come in one turn.
            "contents": [
                {"role": role, "parts": [part for turn in group for part in _parts(turn)]}
                for role, group in groupby(turns, _role)
            ],
            "generationConfig": _config(question),
        }
        if system := [{"text": m.content} for m in question.messages if m.role == "system"]:
            body["systemInstruction"] = {"parts": system}
        if declarations := [
            {
                "name": tool.name,
                "description": tool.description,
                "parametersJsonSchema": pruned(tool.parameters, keep=_KEYWORDS),
            }
            for tool in question.tools
        ]:
            body["tools"] = [{"functionDeclarations": declarations}]
        model = quote(question.model.removeprefix("models/"), safe="")
        return f"models/{model}:generateContent", body

    def answer(self, body: bytes) -> Completion:
        generation = _Generation.model_validate_json(body)
        counts = generation.usage_metadata
        has_thought = counts.thoughts_token_count > 0
        written = counts.candidates_token_count + counts.thoughts_token_count
        usage = Usage(counts.prompt_token_count, written) if counts.prompt_token_count else None
        if reason := generation.prompt_feedback.block_reason:
            raise Declined(f"the prompt was blocked ({reason})")
        if not generation.candidates:
            return Completion("", usage=usage, cut_off=has_thought, has_thought=has_thought)
        candidate = generation.candidates[0]
        if candidate.finish_reason in _BAD_CALLS:
            raise NoTools(f"The model's call of a tool was broken ({candidate.finish_reason}).")
        if candidate.finish_reason not in ("STOP", "MAX_TOKENS"):
            raise Declined(f"the answer was stopped ({candidate.finish_reason})")
        parts = [*map(_Part.model_validate, candidate.content.parts)]
        text = "".join(part.text for part in parts if not part.thought)
        called = (part.function_call for part in parts if part.function_call)
        calls = tuple(Call(call.id, call.name, json.dumps(call.args)) for call in called)
        return Completion(
            without_reasoning(text),
            calls,
            native={"parts": list(candidate.content.parts)} if calls else None,
            usage=usage,
            cut_off=candidate.finish_reason == "MAX_TOKENS",
            has_thought=has_thought or not (text or calls),
        )

    def page_query(self, token: str | None) -> Mapping[str, str]:
        return {"pageSize": "1000"} | ({"pageToken": token} if token else {})

    def page(self, body: bytes) -> tuple[list[str], str | None]:
        page = _Models.model_validate_json(body)
        names = [
            model.name.removeprefix("models/")
            for model in page.models
            if "generateContent" in model.supported_generation_methods
        ]
        return names, page.next_page_token


def _config(question: Question) -> Json:
    config: Json = {"temperature": question.temperature, "maxOutputTokens": question.max_tokens}
    if question.schema is not None and "responseMimeType" not in question.without:
        config["responseMimeType"] = "application/json"
        config["responseJsonSchema"] = pruned(question.schema, keep=_KEYWORDS)
    return question.allowed(config)


def _role(message: Message) -> str:
    return "model" if message.role == "assistant" else "user"


def _parts(message: Message) -> list[Json]:
    if message.native:
        return list(message.native["parts"])
    if call := message.answers:
        response = {"name": call.name, "response": {"output": message.content}}
        return [{"functionResponse": response | ({"id": call.id} if call.id else {})}]
    return [{"text": message.content}]
