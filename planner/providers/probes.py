"""Live questions about a provider: which models it has, and whether it answers."""

import contextlib
import time

from django.conf import settings

from planner.providers import waiting
from planner.providers.choice import Choice
from planner.providers.client import Client
from planner.providers.errors import Truncated
from planner.providers.formats import Message
from planner.providers.names import ProviderName
from planner.providers.quirks import PROVIDERS
from planner.providers.redaction import redact
from planner.providers.transport import Patience

_LIST_SECONDS = 12


def list_models(provider: ProviderName) -> list[str]:
    with waiting.place():
        return _client(provider, min(_LIST_SECONDS, settings.AGENT_PROVIDER_TIMEOUT)).models()


def try_out(choice: Choice) -> str:
    """Say what worked, or raise ProviderError. With no model, listing them tests the key."""
    title = PROVIDERS[choice.provider].title
    if choice.model is None:
        count = len(list_models(choice.provider))
        return (
            f"{title} answers and lists {count} model{'' if count == 1 else 's'}; none is chosen."
        )
    with waiting.place(), contextlib.suppress(Truncated):  # a long answer is still an answer
        client = _client(choice.provider, settings.AGENT_PROVIDER_TIMEOUT)
        client.ask(choice.model, [Message("user", "Reply with the one word: ready")])
    return redact(f"{title} answers with {choice.model}.")


def _client(provider: ProviderName, seconds: float) -> Client:
    return Client(PROVIDERS[provider], Patience(time.time() + seconds))
