"""OpenAI's chat completions, which LM Studio, Ollama and llama.cpp speak too."""

from collections.abc import Mapping
from dataclasses import dataclass

from pydantic import BaseModel, Field

from planner.providers.errors import Declined, Truncated
from planner.providers.formats import Json, Question
from planner.providers.reasoning import without_reasoning


class _Part(BaseModel):
    type: str = "text"
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None

    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(part.text for part in self.content if part.type == "text")
        return self.content or ""


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _TokenDetails(BaseModel):
    reasoning_tokens: int | None = None


class _Usage(BaseModel):
    completion_tokens_details: _TokenDetails | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None

    def has_thought(self) -> bool:
        details = self.usage.completion_tokens_details if self.usage else None
        return bool(details and details.reasoning_tokens)


class _Model(BaseModel):
    id: str


class _Models(BaseModel):
    data: list[_Model] | None  # null from an Ollama with no models


@dataclass(frozen=True)
class ChatCompletions:
    token_parameter: str

    @property
    def optional_parameters(self) -> tuple[str, ...]:
        return ("temperature", self.token_parameter, "response_format")

    def headers(self, key: str) -> Mapping[str, str]:
        return {"Authorization": f"Bearer {key}"}

    def request(self, question: Question) -> tuple[str, Json]:
        body: Json = {
            "model": question.model,
            "messages": [{"role": m.role, "content": m.content} for m in question.messages],
            "temperature": question.temperature,
            self.token_parameter: question.max_tokens,
        }
        if question.schema is not None:
            body["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": "answer", "strict": True, "schema": question.schema},
            }
        return "chat/completions", {k: v for k, v in body.items() if k not in question.without}

    def answer(self, body: bytes, *, limit_setting: str) -> str:
        completion = _Completion.model_validate_json(body)
        choice = completion.choices[0]
        message = choice.message
        if message.refusal:
            raise Declined(message.refusal)
        if choice.finish_reason == "content_filter":
            raise Declined("its content filter stopped the answer")
        if choice.finish_reason == "length":
            raise Truncated(limit_setting, by_thinking=completion.has_thought())
        # Given a schema, LM Studio can leave the content empty and answer in the reasoning.
        text = message.text().strip() or message.reasoning_content or message.reasoning or ""
        return without_reasoning(text)

    def page_query(self, token: str | None) -> Mapping[str, str]:
        return {}

    def page(self, body: bytes) -> tuple[list[str], str | None]:
        return [model.id for model in _Models.model_validate_json(body).data or ()], None
