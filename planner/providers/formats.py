"""What a wire format must do. Formats build and read JSON; they do no I/O."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

Json = dict[str, Any]


@dataclass(frozen=True)
class Message:
    role: str
    """`system`, `user` or `assistant`."""
    content: str


@dataclass(frozen=True)
class Question:
    model: str
    messages: tuple[Message, ...]
    schema: Json | None
    temperature: float
    max_tokens: int
    without: frozenset[str] = frozenset()
    """Parameters that the provider has refused."""


class Format(Protocol):
    """Readers raise pydantic's ValidationError for a body of another shape."""

    @property
    def optional_parameters(self) -> tuple[str, ...]:
        """Those that a request can do without."""

    def headers(self, key: str) -> Mapping[str, str]: ...

    def request(self, question: Question) -> tuple[str, Json]:
        """The path below the base URL, and the body."""

    def answer(self, body: bytes, *, limit_setting: str) -> str: ...

    def page_query(self, token: str | None) -> Mapping[str, str]:
        """The query for one page of `GET /models`."""

    def page(self, body: bytes) -> tuple[list[str], str | None]:
        """The models on a page, and the token of the next."""
