"""What a wire format must do. Formats build and read JSON; they do no I/O."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

Json = dict[str, Any]

BOUNDS = frozenset({"minItems", "maxItems", "minLength", "maxLength"})
_MAPS_OF_SCHEMAS = ("properties", "$defs")
_LISTS_OF_SCHEMAS = ("anyOf", "oneOf", "allOf", "prefixItems")


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: Json


@dataclass(frozen=True)
class Call:
    """A model's use of a tool."""

    id: str
    name: str
    arguments: str
    """Meant to be JSON, but a model may write anything."""


@dataclass(frozen=True)
class Message:
    role: str
    """`system`, `user`, `assistant` or `tool`."""
    content: str
    native: Json | None = None
    """A turn with calls, as its provider wants it back: some sign the thinking in it."""
    answers: Call | None = None
    """The call whose result this is."""


@dataclass(frozen=True)
class Usage:
    input: int
    output: int
    """With the thinking."""


@dataclass(frozen=True)
class Completion:
    text: str
    """Without the reasoning."""
    calls: tuple[Call, ...] = ()
    native: Json | None = None
    usage: Usage | None = None
    cut_off: bool = False
    has_thought: bool = False


@dataclass(frozen=True)
class Question:
    model: str
    messages: tuple[Message, ...]
    schema: Json | None
    temperature: float | None
    max_tokens: int
    tools: tuple[Tool, ...] = ()
    may_think: bool = True
    without: frozenset[str] = frozenset()
    """Parameters that the provider has refused."""

    def allowed(self, parameters: Json) -> Json:
        return {k: v for k, v in parameters.items() if v is not None and k not in self.without}


class Format(Protocol):
    """Readers raise pydantic's ValidationError for a body of another shape."""

    def optional_parameters(self, question: Question) -> Mapping[str, str]:
        """Those that this request could do without, each with a pattern for errors about it."""

    def headers(self, key: str) -> Mapping[str, str]: ...

    def request(self, question: Question) -> tuple[str, Json]:
        """The path below the base URL, and the body."""

    def answer(self, body: bytes) -> Completion: ...

    def page_query(self, token: str | None) -> Mapping[str, str]:
        """The query for one page of `GET /models`."""

    def page(self, body: bytes) -> tuple[list[str], str | None]:
        """The models on a page, and the token of the next."""


def pruned(
    schema: Json, *, drop: Collection[str] = (), keep: Collection[str] | None = None
) -> Json:
    """A JSON schema with fewer keywords, at every depth. A `const` becomes an `enum` of one."""

    def prune(inner: Any) -> Any:
        return pruned(inner, drop=drop, keep=keep) if isinstance(inner, dict) else inner

    result: Json = {}
    for keyword, value in schema.items():
        if keyword in _MAPS_OF_SCHEMAS:
            result[keyword] = {name: prune(inner) for name, inner in value.items()}
        elif keyword in _LISTS_OF_SCHEMAS:
            result[keyword] = [*map(prune, value)]
        elif keyword in ("items", "additionalProperties"):
            result[keyword] = prune(value)
        elif keyword == "const":
            result["enum"] = [value]
        elif keyword not in drop and (keep is None or keyword in keep):
            result[keyword] = value
    return result
