"""Calls a provider from this thread, trying again where that can help and time allows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from django.conf import settings
from pydantic import ValidationError

from planner.providers import keys, transport
from planner.providers.errors import Declined, Dropped, ProviderError, Truncated
from planner.providers.failures import Failure
from planner.providers.formats import Json, Message, Question
from planner.providers.quirks import Provider
from planner.providers.redaction import quote, redact

_BACKOFF_SECONDS = (0.5, 1.0)
_MAX_PAGES = 20

_T = TypeVar("_T")


class _Unsupported(ProviderError):
    def __init__(self, message: str, parameter: str) -> None:
        super().__init__(message)
        self.parameter = parameter


def missing_key(provider: Provider) -> str:
    return keys.unreadable(provider.name) or (
        f"{provider.title} has no API key; save one, or set {keys.variable(provider.name)}."
    )


class Client:
    def __init__(self, provider: Provider, patience: transport.Patience) -> None:
        self._provider = provider
        self._patience = patience
        self._key = keys.read(provider.name)
        if provider.needs_key and not self._key:
            raise ProviderError(missing_key(provider))
        if self._key and not keys.fits_a_header(self._key):
            raise ProviderError(
                f"The {provider.name} API key holds a space or a character that no key has; "
                f"save it again, or correct {keys.variable(provider.name)}."
            )

    def ask(self, model: str, messages: Sequence[Message], schema: Json | None = None) -> str:
        provider = self._provider
        question = Question(
            model=model,
            messages=tuple(messages),
            schema=schema,
            temperature=provider.setting("TEMPERATURE"),
            max_tokens=provider.setting("MAX_TOKENS"),
        )
        while True:  # each way round is open only once
            try:
                return self._ask_once(question)
            except _Unsupported as error:
                if question.without:
                    raise
                question = replace(question, without=frozenset({error.parameter}))
            except Truncated as error:
                roomier = provider.thinking_tokens or 0
                is_chosen = provider.setting_name("MAX_TOKENS") in settings.EXPLICIT_SETTINGS
                if is_chosen or not error.by_thinking or question.max_tokens >= roomier:
                    raise
                question = replace(question, max_tokens=roomier)

    def models(self) -> list[str]:
        wire, token = self._provider.format, None
        names: set[str] = set()
        for _ in range(_MAX_PAGES):
            page, token = self._read(wire.page, self._fetch("models", query=wire.page_query(token)))
            names.update(redact(name.strip()) for name in page)
            if not token:
                return sorted(names - {""})
        raise ProviderError(f"{self._provider.title}'s list of models does not end.")

    def _ask_once(self, question: Question) -> str:
        wire, limit = self._provider.format, self._provider.setting_name("MAX_TOKENS")
        body = self._fetch(*wire.request(question))
        try:
            text = self._read(lambda data: wire.answer(data, limit_setting=limit), body)
        except Declined as error:
            raise Declined(f"The model refused: {quote(str(error), self._key)}.") from None
        if not text:
            raise ProviderError(
                "The model's answer was empty, or only reasoning; try another model."
            )
        return redact(text)

    def _read(self, reader: Callable[[bytes], _T], body: bytes) -> _T:
        try:
            return reader(body)
        except ValidationError:
            raise ProviderError(
                f"{self._provider.title} answered in an unexpected shape; "
                f"check {self._provider.setting_name('BASE_URL')}."
            ) from None

    def _fetch(
        self, path: str, body: Json | None = None, query: Mapping[str, str] | None = None
    ) -> bytes:
        provider = self._provider
        url = provider.url(path).copy_merge_params(query) if query else provider.url(path)
        headers = provider.format.headers(self._key) if self._key else {}
        backoffs = iter(_BACKOFF_SECONDS)
        while True:
            try:
                reply = transport.send(provider, url, headers, body, self._patience)
            except Dropped as error:
                message, asked = str(error), None
            else:
                if not (failure := Failure.find(provider, reply)):
                    return reply.body
                message, asked = failure.explain(self._key), failure.wait()
                if parameter := failure.unsupported_parameter():
                    raise _Unsupported(message, parameter)
                if not failure.may_pass():
                    raise ProviderError(message)
            backoff = next(backoffs, None)
            if backoff is None:
                raise ProviderError(message)
            wait = backoff if asked is None else asked
            if wait >= self._patience.remaining():
                raise ProviderError(message)
            self._patience.sleep(provider, wait)
