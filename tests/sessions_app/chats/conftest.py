import pytest

from sessions_app.chats import service


@pytest.fixture
def chat(owner):
    return service.create(by=owner)


@pytest.fixture
def ask(chat):
    def record(prompt, **context):
        run = {"mode": "chat", "provider": "local", "model": "m"}
        return service.record_prompt(
            chat, route="/v1/task/plan", prompt=prompt, context=context, **run
        )

    return record
