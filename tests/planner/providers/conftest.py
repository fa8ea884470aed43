import time

import pytest

from planner.providers import Choice, Message, ProviderName, complete
from tests.provider_stub import ProviderStub


@pytest.fixture
def stub(settings):
    with ProviderStub() as server:
        settings.OPENAI_BASE_URL = settings.GEMINI_BASE_URL = settings.LOCAL_BASE_URL = server.url
        yield server


@pytest.fixture
def key(settings):
    settings.OPENAI_API_KEY = settings.GEMINI_API_KEY = "sk-proj-A1b2C3d4E5f6G7h8Zq9X"
    return settings.OPENAI_API_KEY


@pytest.fixture
def ask(key):
    def ask(provider="local", *messages, model="m", seconds=20, **options):
        choice = Choice(ProviderName(provider), model, configured=True)
        messages = messages or [Message("user", "hello")]
        return complete(choice, messages, deadline=time.time() + seconds, **options)

    return ask
