from uuid import uuid4

import pytest
from django.forms import model_to_dict
from django.utils import timezone

from planner import prepared
from sessions_app.chats.models import Chat, Entry

AWKWARD = "100% 'sure' %s ?"


@pytest.fixture
def chat(owner):
    return Chat.objects.create(owner=owner)


def test_a_query_is_built_once_and_answers_for_each_calls_values(chat):
    builds = []

    @prepared.select
    def said(summary, chat_id):
        builds.append(summary)
        return Entry.objects.filter(chat=chat_id, kind="done", summary=summary)

    one, two = (chat.entries.create(kind="done", summary=text) for text in ("one", AWKWARD))
    chat.entries.create(kind="asked", summary="one")
    assert [said("one", chat.pk), said(AWKWARD, str(chat.pk))] == [[one], [two]]
    assert said("one", uuid4()) == said("one", None) == []
    assert len(builds) == 1


def test_rows_are_read_afresh_with_their_relations_and_types(chat, django_assert_num_queries):
    find = prepared.select(lambda key: Entry.objects.select_related("chat").filter(pk=key))
    entry = chat.entries.create(payload={"a": [1]})
    (first,) = find(entry.pk)
    Chat.objects.update(title="Harbour")
    with django_assert_num_queries(1):
        (second,) = find(entry.pk)
        assert (first.chat.title, second.chat.title) == ("New chat", "Harbour")
    assert (second.payload, second.uuid) == (entry.payload, entry.uuid)
    assert second.created_at == entry.created_at


def test_an_inserted_row_is_the_row_that_save_would_write(chat):
    for payload in (None, {"text": AWKWARD}, None, []):
        saved = chat.entries.create(summary=AWKWARD, payload=payload)
        row = Entry(chat=chat, summary=AWKWARD, payload=payload, created_at=saved.created_at)
        prepared.insert(row)
        stored = Entry.objects.get(pk=row.pk, uuid=row.uuid)
        assert model_to_dict(stored, exclude=["id"]) == model_to_dict(saved, exclude=["id"])
    assert Entry.objects.filter(payload__isnull=True).count() == 4


def test_an_update_changes_the_named_values_of_one_row(chat):
    entry, other = (chat.entries.create(summary="old", route="kept") for _ in range(2))
    for payload in (None, {"a": 1}, None):
        values = {"payload": payload, "summary": AWKWARD, "created_at": timezone.now()}
        assert prepared.update(entry, **values)
        assert Entry.objects.values(*values).get(pk=entry.pk, route="kept") == values
        assert entry.payload == payload
    assert Entry.objects.get(summary="old") == other


def test_an_update_says_when_its_row_has_gone(chat):
    Chat.objects.all().delete()
    assert not prepared.update(chat, title="Harbour")
