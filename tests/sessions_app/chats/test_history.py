import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.http import Http404

from sessions_app.chats import service
from sessions_app.chats.models import Chat, Entry

KEY = "sk-proj-" + "a1B2" * 10


def reply(chat, text="Done.", **more):
    return service.record_reply(chat, route="/v1/task/plan", summary=text, text=text, **more)


@pytest.mark.parametrize(
    ("prompt", "title"),
    [(" move\r\n\tup ", "move up"), ("x" * 80, "x" * 80), ("🌄" * 81, "🌄" * 77 + "...")],
)
def test_the_first_prompt_becomes_the_title(chat, ask, prompt, title):
    ask(prompt)
    ask("second")
    assert chat.title == Chat.objects.get().title == title


@pytest.mark.parametrize("title", ["Mine", "New chat"])
def test_a_title_chosen_while_a_plan_was_being_made_stays(chat, ask, title):
    service.update(Chat.objects.get(), title=title)
    ask("move up")
    assert chat.title == title


def test_a_reply_inherits_from_the_entry_before_unless_told(ask):
    ask("move up")
    entries = [reply(Chat.objects.get(), **told) for told in ({}, {"model": "n"}, {})]
    assert [(e.provider, e.model, e.chat_type) for e in entries] == [
        ("local", model, "chat") for model in "mnn"
    ]


def test_order_holds_when_the_clock_stops_or_goes_back(chat, time_machine):
    for number, day in enumerate([2, 2, 2, 1, 1]):
        time_machine.move_to(f"2030-01-0{day}", tick=False)
        reply(chat, str(number))
    assert [entry.summary for entry in service.latest(chat, 9)] == list("01234")


def test_an_entry_costs_one_update_and_one_insert(chat, ask, django_assert_num_queries):
    with django_assert_num_queries(2):
        ask("move up")
    with django_assert_num_queries(2):
        reply(chat)


def test_reading_the_latest_takes_no_more_steps_in_a_long_chat(sqlite_db, chat):
    def steps_with(more):
        Entry.objects.bulk_create(Entry(chat=chat, kind="done") for _ in range(more))
        steps = []
        connection.connection.set_progress_handler(lambda: steps.append(1), 1)
        service.latest(chat, 10)
        connection.connection.set_progress_handler(None, 1)
        return len(steps)

    assert steps_with(20) * 1.5 > steps_with(2000) > 0


def test_a_pasted_key_is_stored_nowhere(chat, ask, settings):
    settings.OPENAI_API_KEY = KEY
    ask(f"{'x' * 60} {KEY}", selection=[{"name": f"Rock\n{KEY}"}])
    reply(chat, KEY, payload={"decision": {"steps": [KEY]}})
    service.post(chat, route=KEY, summary=KEY, payload={KEY: 1, "model": KEY})
    service.create(KEY, by=chat.owner)
    assert KEY[:12] not in str([*Chat.objects.values(), *Entry.objects.values()])


def test_erasing_removes_the_entries_and_a_late_reply_is_a_404(chat, ask):
    ask("move up")
    service.erase(Chat.objects.get())
    assert not Entry.objects.exists()
    with pytest.raises(Http404, match="erased"):
        reply(chat)


def test_a_chat_can_be_erased_while_replies_are_arriving(transactional_db, owner):
    def keep_replying(chat, under_way):
        try:
            for _ in range(200):
                reply(chat)
                under_way.set()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        for _ in range(5):
            chat, under_way = service.create(by=owner), threading.Event()
            replies = pool.submit(keep_replying, service.find(chat.pk, owner), under_way)
            assert under_way.wait(60)
            service.erase(chat)
            assert isinstance(replies.exception(60), Http404 | None)
    assert (Chat.objects.count(), Entry.objects.count()) == (0, 0)
