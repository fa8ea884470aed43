"""How the providers differ."""

from dataclasses import dataclass
from typing import Any

import httpx
from django.conf import settings

from planner.providers.formats import Format
from planner.providers.gemini import GenerateContent
from planner.providers.names import ProviderName
from planner.providers.openai import ChatCompletions

_SERVER_ERRORS = frozenset(range(500, 600))


@dataclass(frozen=True)
class Provider:
    name: ProviderName
    title: str
    format: Format
    default_url: str
    needs_key: bool
    retry_statuses: frozenset[int]
    thinking_tokens: int | None
    """The limit for a second try, when thinking has used up the default one."""

    def setting_name(self, suffix: str) -> str:
        return f"{self.name.upper()}_{suffix}"

    def setting(self, suffix: str) -> Any:
        return getattr(settings, self.setting_name(suffix))

    def url(self, path: str) -> httpx.URL:
        """People give a bare host, a trailing slash or the whole endpoint; all mean the same."""
        base = httpx.URL(str(self.setting("BASE_URL") or self.default_url))
        root = base.path.rstrip("/").removesuffix("/chat/completions").removesuffix("/models")
        return base.copy_with(path=f"{root or httpx.URL(self.default_url).path}/{path}")

    def address(self) -> str:
        """Host and port only, since the rest of a URL can hold a password."""
        return self.url("").netloc.decode("ascii")


PROVIDERS = {
    provider.name: provider
    for provider in (
        Provider(
            name=ProviderName.OPENAI,
            title="OpenAI",
            format=ChatCompletions(token_parameter="max_completion_tokens"),
            default_url="https://api.openai.com/v1",
            needs_key=True,
            retry_statuses=_SERVER_ERRORS | {408, 409, 429},
            thinking_tokens=16_000,
        ),
        Provider(
            name=ProviderName.GEMINI,
            title="Gemini",
            format=GenerateContent(),
            default_url="https://generativelanguage.googleapis.com/v1beta",
            needs_key=True,
            retry_statuses=frozenset({408, 429, 500, 502, 503, 504, 529}),
            thinking_tokens=16_000,
        ),
        Provider(
            name=ProviderName.LOCAL,
            title="The local model server",
            format=ChatCompletions(token_parameter="max_tokens"),
            default_url="http://127.0.0.1:1234/v1",
            needs_key=False,
            # Here a 500 is a model that failed to load; a 503 is one that is still loading.
            retry_statuses=frozenset({408, 429, 503}),
            thinking_tokens=None,
        ),
    )
}
