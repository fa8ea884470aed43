from uuid import uuid4

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from planner.models import PreferredModel
from sessions_app.chats import service as chats
from sessions_app.chats.models import Chat
from sessions_app.gate import steps
from sessions_app.gate.models import Session
from sessions_app.levels import access, store
from sessions_app.logs import log_store
from sessions_app.pages.workspace import thread
from sessions_app.pages.workspace.views import EXAMPLES, PAGE_CHATS
from tests.level import name_of, plugin_context


@pytest.fixture
def tab(owner):
    return Client(headers={"host": "127.0.0.1:4317", "HX-Request": "true"})


def send(tab, prompt, **fields):
    return tab.post("/workspace/send", {"prompt": prompt, **fields})


def kinds(thread):
    return [type(item).__name__ for item in thread.items]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.topic)
def test_each_example_gives_a_plan_that_waits_and_changes_something(tab, example):
    shown = send(tab, example.prompt).context["shown"]
    assert shown.session.status == "awaiting_approval"
    assert shown.changes


def test_an_example_is_not_offered_once_its_actors_are_gone(tab, owner):
    assert tab.get("/").context["examples"] == list(EXAMPLES)
    store.change_level(access.find("sandbox", owner), [], removed=[name_of("Tree_Oak")])
    assert set(EXAMPLES) - set(tab.get("/").context["examples"]) == {EXAMPLES[2]}


def test_a_plugins_plan_reads_as_a_prompt_and_its_reply(tab, api, owner):
    chat = chats.create(by=owner)
    body = {"prompt": "up 50", "chatId": str(chat.pk), "context": plugin_context("Bench")}
    api.post("/v1/task/plan", body)
    asked, reply = thread.read(chat).items
    assert (asked.text, asked.from_user, reply.from_user) == ("up 50", True, False)
    assert "Bench" in reply.text


def test_a_first_prompt_makes_a_chat_and_the_address_names_it(tab):
    response = send(tab, "raise Bench 50")
    chat = Chat.objects.get()
    assert (chat.title, response["HX-Replace-Url"]) == ("raise Bench 50", f"/?chat={chat.pk}")


@pytest.mark.parametrize(
    "field", [{"selected": f'["{name_of("Bench")}"]'}, {"selection": [name_of("Bench")]}]
)
def test_the_selection_on_the_map_is_what_it_means(tab, field):
    shown = send(tab, "raise it 50", **field).context["shown"]
    assert [change.actor.title for change in shown.changes] == ["Bench"]


def test_a_session_is_one_card_however_many_milestones_it_wrote(tab, owner):
    send(tab, "delete Bench")
    steps.reject(Session.objects.get().pk, by=owner)
    assert kinds(thread.read(Chat.objects.get())) == ["Message", "Card"]


def test_a_low_risk_edit_has_its_card_before_it_has_written_anything(tab):
    context = send(tab, "raise Bench 50", mode="agent").context
    assert kinds(context["thread"]) == ["Message", "Card"]
    assert context["shown"].session.status == "ready_to_execute"


def test_an_answer_without_actions_is_words_and_no_card(tab):
    assert kinds(send(tab, "where is Bench?").context["thread"]) == ["Message", "Message"]


def test_a_waiting_plan_is_shown_ahead_of_a_later_one_that_ended(tab, owner):
    chat = send(tab, "raise Bench 50")["Callboard-Chat"]
    later = send(tab, "delete Table", chat=chat).context["shown"].session
    steps.reject(later.pk, by=owner)
    assert tab.get("/", {"chat": chat}).context["shown"].session.plan.prompt == "raise Bench 50"
    assert tab.get("/", {"chat": chat, "session": later.pk}).context["shown"].session == later


@pytest.mark.parametrize(
    "payload", [None, {"displayText": 5}, {"decision": []}, {"decision": {"sessionId": 7}}]
)
def test_a_plugins_own_entry_reads_as_its_summary(tab, owner, payload):
    chat = chats.create(by=owner)
    chats.post(chat, route="/v1/task/apply", summary="Applied **2**.", payload=payload)
    assert "Applied <strong>2</strong>." in tab.get("/", {"chat": chat.pk}).text


@pytest.mark.parametrize(
    "fields",
    [{"prompt": " "}, {"prompt": "x" * 16_001}, {"model": "nobody/x"}, {"editor": "unheard-of"}],
    ids=["blank", "long", "provider", "editor"],
)
def test_a_refused_first_prompt_leaves_no_chat_and_is_logged(tab, fields):
    assert "Callboard-Refused" in send(tab, **{"prompt": "raise Bench 50"} | fields)
    assert not Chat.objects.exists()
    assert next(log_store().newest_first("session"))["ok"] is False


def test_a_request_is_in_the_session_log(tab):
    send(tab, "raise Bench 50")
    (entry,) = log_store().newest_first("session")
    assert (entry["request"]["prompt"], entry["caller"]) == ("raise Bench 50", "owner")
    assert entry["decision"]["status"] == "awaiting_approval"


def test_a_cancel_stops_only_the_request_with_its_ticket(tab):
    ticket = uuid4().hex
    tab.post("/workspace/cancel", {"ticket": ticket})
    assert send(tab, "raise Bench 50", ticket=ticket).context["shown"] is None
    assert send(tab, "raise Bench 50", ticket="other").context["shown"].steps


def test_the_picker_starts_on_the_chats_last_model(tab):
    for model in ("first", "org/second"):
        PreferredModel.objects.create(provider="local", model=model)
    chat = send(tab, "raise Bench 50", model="local/org/second")["Callboard-Chat"]
    assert tab.get("/", {"chat": chat}).context["chosen_model"] == "local/org/second"


def test_an_archived_chat_leaves_the_list_but_a_search_finds_it(tab, owner):
    chat = chats.create("Harbour", by=owner)
    tab.post(f"/workspace/chats/{chat.pk}", {"do": "archive"})
    queries = [{}, {"archived": "true"}, {"q": "harb"}, {"q": "forest"}]
    assert [len(tab.get("/", query).context["chats"]) for query in queries] == [0, 1, 1, 0]


def test_another_users_chat_cannot_be_read_changed_or_erased(tab, django_user_model):
    chat = chats.create("Theirs", by=django_user_model.objects.create(username="other"))
    answers = [
        tab.get("/", {"chat": chat.pk}),
        send(tab, "raise Bench 50", chat=chat.pk),
        tab.post(f"/workspace/chats/{chat.pk}", {"title": "Mine"}),
        tab.post(f"/workspace/chats/{chat.pk}/erase"),
    ]
    assert [answer["Callboard-Refused"] for answer in answers] == ["404"] * 4


def test_the_pages_of_a_long_chat_hold_each_request_once(tab, monkeypatch):
    monkeypatch.setattr(thread, "PAGE_ENTRIES", 4)
    chat = send(tab, "raise Bench 1")["Callboard-Chat"]
    for height in (2, 3):
        send(tab, f"raise Bench {height}", chat=chat)
    last = tab.get("/", {"chat": chat}).context["thread"]
    first = tab.get("/", {"chat": chat, "before": last.earlier}).context["thread"]
    assert [card.session.plan.prompt[-1] for card in first.cards + last.cards] == ["1", "2", "3"]
    assert first.earlier is None


def test_more_chats_and_requests_take_no_more_queries(tab, owner):
    def queries():
        with CaptureQueriesContext(connection) as made:
            tab.get("/", {"chat": chat})
        return len(made)

    chat = send(tab, "raise Bench 50")["Callboard-Chat"]
    few = queries()
    Chat.objects.bulk_create(Chat(owner=owner) for _ in range(PAGE_CHATS + 5))
    for _ in range(5):
        send(tab, "raise Table 50", chat=chat)
    assert queries() == few


@pytest.mark.parametrize("selected", ["[Bench", '{"Bench": 1}', "[1]", r'["\u0000"]'])
def test_a_selection_that_is_no_list_of_names_is_refused(tab, selected):
    response = send(tab, "up 50", selected=selected)
    assert response.get("Callboard-Refused") == "400"
    assert "select" in response["HX-Trigger"]
    assert not Chat.objects.exists()


def test_a_nul_in_a_form_is_refused_and_nothing_is_stored(tab, owner):
    chat = chats.create("Mine", by=owner)
    change = f"/workspace/chats/{chat.pk}"
    for response in (
        send(tab, "raise Bench\0 50"),
        send(tab, "up 50", selection=["Bench", "\0"]),
        tab.post(change, {"title": "a\0b"}),
        tab.post(change, {"title": "Other", "editor": "\0"}),
    ):
        assert response.get("Callboard-Refused") == "400"
        assert "Null characters" in response["HX-Trigger"]
    assert [(each.title, each.entries.count()) for each in Chat.objects.all()] == [("Mine", 0)]
