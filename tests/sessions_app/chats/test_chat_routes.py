import re
from uuid import uuid4

import pytest

from sessions_app.chats import service
from sessions_app.chats.models import Entry
from sessions_app.chats.signals import entry_posted

OUTCOME = {"route": "/v1/task/apply", "summary": "Moved."}


def titles(api, query=""):
    return [chat["title"] for chat in api.get(f"/v1/chats{query}").json()["chats"]]


def summaries(api, chat, route):
    answer = api.get(f"/v1/chats/{chat.pk}/{route}").json()
    return [entry["summary"] for entry in answer.get("history", answer.get("details"))]


def test_a_new_chat_is_untitled_and_has_times_in_milliseconds(api):
    chat = api.post("/v1/chats").json()["chat"]
    assert (chat["title"], chat["archived"]) == ("New chat", False)
    assert re.fullmatch(r"[\d-]{10}T[\d:]{8}\.\d{3}Z", chat["lastActivityAt"])
    assert api.get(f"/v1/chats/{chat['id']}").json() == {"ok": True, "chat": chat}


def test_renaming_trims_the_title_and_is_not_activity(api, chat):
    before = api.get(f"/v1/chats/{chat.pk}").json()["chat"]
    after = api.patch(f"/v1/chats/{chat.pk}", {"title": " Свет 🌄 "}).json()["chat"]
    assert (after["title"], after["lastActivityAt"]) == ("Свет 🌄", before["lastActivityAt"])


@pytest.mark.parametrize("body", [{}, {"title": " "}, {"title": "x" * 121}, {"archived": "yes"}])
def test_a_bad_change_is_refused_by_name(api, chat, body):
    answer = api.patch(f"/v1/chats/{chat.pk}", body)
    assert answer.status_code == 400
    assert next(iter(body), "title") in answer.json()["error"]


def test_deleting_archives_and_keeps_the_history(api, chat, ask):
    ask("move up")
    assert api.delete(f"/v1/chats/{chat.pk}").json() == {"ok": True}
    assert titles(api) == titles(api, "?includeArchived=1") == []
    assert titles(api, "?includeArchived=true") == summaries(api, chat, "history") != []


def test_open_chats_come_first_then_the_latest_and_the_list_can_be_paged(
    api, chat, ask, time_machine
):
    time_machine.move_to("2100-01-01")
    service.create("quiet", by=chat.owner)
    time_machine.shift(1)
    ask("busy")
    time_machine.shift(1)
    service.update(service.create("shelved", by=chat.owner), archived=True)
    assert titles(api, "?includeArchived=true") == ["busy", "quiet", "shelved"]
    assert titles(api, "?limit=1&offset=1") == ["quiet"]
    assert [api.get(f"/v1/chats?limit={n}").json()["hasMore"] for n in (1, 2)] == [True, False]


@pytest.mark.parametrize(
    ("words", "found"), [("FOG", 1), ("СВЕТ fog", 1), ("fog rock", 0), ("%", 0), ("с.ет", 0)]
)
def test_search_needs_every_word_in_the_title_or_a_summary(api, ask, words, found):
    ask("свет")
    ask("more fog")
    assert api.get("/v1/chats", {"q": words}).json()["count"] == found


def test_unknown_malformed_and_other_peoples_chats_are_all_404(api, django_user_model):
    theirs = service.create(by=django_user_model.objects.create(username="other"))
    for path in (f"/v1/chats/{chat_id}" for chat_id in (theirs.pk, uuid4(), "nonsense")):
        answers = [
            *(api.get(path + tail) for tail in ("", "/history", "/details")),
            api.patch(path, {"title": "Mine"}),
            api.delete(path),
            api.post(f"{path}/details", OUTCOME),
        ]
        assert {answer.status_code for answer in answers} == {404}
    assert titles(api) == []


@pytest.mark.parametrize(
    ("route", "count"),
    [
        ("history", 100),
        ("history?limit=999", 200),
        ("history?limit=0", 1),
        ("history?limit=many", 100),
        ("history?limit=nan", 100),
        ("details", 205),
        ("details?limit=2.0", 2),
    ],
)
def test_a_limit_keeps_the_latest_entries_oldest_first(api, chat, route, count):
    Entry.objects.bulk_create(Entry(chat=chat, kind="done", summary=n) for n in range(205))
    assert summaries(api, chat, route) == [str(n) for n in range(205 - count, 205)]


def test_history_pages_backwards_from_an_entry(api, chat, ask):
    entries = [ask(word) for word in "abcd"]
    assert summaries(api, chat, f"history?limit=2&before={entries[3].uuid}") == ["b", "c"]
    assert api.get(f"/v1/chats/{chat.pk}/history?before={uuid4()}").status_code == 404


def test_a_posted_entry_inherits_what_its_payload_does_not_name(api, chat, ask):
    ask("move up")
    body = {**OUTCOME, "payload": {"chatType": "agent", "model": 7}}
    detail = api.post(f"/v1/chats/{chat.pk}/details", body).json()["detail"]
    assert detail.items() >= {**body, "kind": "done", "model": "m", "chatType": "agent"}.items()
    assert api.get(f"/v1/chats/{chat.pk}/details").json()["details"][-1] == detail


def test_a_posted_entry_is_announced_inside_its_transaction(chat):
    def refuse(entry, **_):
        raise RuntimeError(entry.summary)

    entry_posted.connect(refuse)
    try:
        with pytest.raises(RuntimeError, match="Moved"):
            service.post(chat, **OUTCOME, payload=None)
    finally:
        entry_posted.disconnect(refuse)
    assert not chat.entries.exists()


def test_the_admin_searches_renames_and_erases(client, chat, ask):
    ask("<b>fog</b>")
    for model in ("chat", "entry"):
        assert "&lt;b&gt;fog" in client.get(f"/admin/sessions_app/{model}/?q=fog").text
    client.post(f"/admin/sessions_app/chat/{chat.pk}/change/", {"title": "Mine"})
    chat.refresh_from_db()
    assert (chat.title, chat.title_auto) == ("Mine", False)
    client.post(f"/admin/sessions_app/chat/{chat.pk}/delete/", {"post": "yes"})
    assert not Entry.objects.exists()
