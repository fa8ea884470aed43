"""Gemini's generateContent."""

from collections.abc import Mapping
from urllib.parse import quote

from planner.providers.errors import Declined, Truncated
from planner.providers.formats import Json, Question
from planner.providers.reasoning import without_reasoning
from planner.wire.shapes import Wire

_PLAIN_KEYWORDS = frozenset(
    {"$id", "$ref", "$anchor", "type", "format", "title", "description", "enum", "required"}
    | {"minItems", "maxItems", "minimum", "maximum", "propertyOrdering"}
)


class _Part(Wire):
    text: str = ""
    thought: bool = False


class _Content(Wire):
    parts: tuple[_Part, ...] = ()


class _Candidate(Wire):
    content: _Content = _Content()
    finish_reason: str = "no reason given"


class _Feedback(Wire):
    block_reason: str | None = None


class _Usage(Wire):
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
    optional_parameters = ("temperature", "responseJsonSchema")

    def headers(self, key: str) -> Mapping[str, str]:
        return {"x-goog-api-key": key}

    def request(self, question: Question) -> tuple[str, Json]:
        config: Json = {"temperature": question.temperature, "maxOutputTokens": question.max_tokens}
        if question.schema is not None:
            config["responseMimeType"] = "application/json"
            config["responseJsonSchema"] = _adapt(question.schema)
        body: Json = {
            "contents": [
                {
                    "role": "model" if m.role == "assistant" else "user",
                    "parts": [{"text": m.content}],
                }
                for m in question.messages
                if m.role != "system"
            ],
            "generationConfig": {k: v for k, v in config.items() if k not in question.without},
        }
        if system := [{"text": m.content} for m in question.messages if m.role == "system"]:
            body["systemInstruction"] = {"parts": system}
        model = quote(question.model.removeprefix("models/"), safe="")
        return f"models/{model}:generateContent", body

    def answer(self, body: bytes, *, limit_setting: str) -> str:
        generation = _Generation.model_validate_json(body)
        has_thought = generation.usage_metadata.thoughts_token_count > 0
        if reason := generation.prompt_feedback.block_reason:
            raise Declined(f"the prompt was blocked ({reason})")
        if not generation.candidates:
            if has_thought:
                raise Truncated(limit_setting, by_thinking=True)
            return ""
        candidate = generation.candidates[0]
        text = "".join(part.text for part in candidate.content.parts if not part.thought)
        if candidate.finish_reason == "MAX_TOKENS":
            raise Truncated(limit_setting, by_thinking=has_thought or not text)
        if candidate.finish_reason != "STOP":
            raise Declined(f"the answer was stopped ({candidate.finish_reason})")
        return without_reasoning(text)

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


def _adapt(schema: Json) -> Json:
    """An OpenAI-strict schema in the keywords that Gemini knows."""
    adapted: Json = {}
    for keyword, value in schema.items():
        if keyword in ("properties", "$defs"):
            adapted[keyword] = {name: _adapt(inner) for name, inner in value.items()}
        elif keyword in ("anyOf", "oneOf", "prefixItems"):
            adapted[keyword] = [_adapt(inner) for inner in value]
        elif keyword in ("items", "additionalProperties"):
            adapted[keyword] = _adapt(value) if isinstance(value, dict) else value
        elif keyword == "const":
            adapted["enum"] = [value]
        elif keyword in _PLAIN_KEYWORDS:
            adapted[keyword] = value
    return adapted
