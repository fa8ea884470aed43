import re
from dataclasses import replace
from uuid import uuid4

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from planner.models import PreferredModel
from planner.scene.vectors import Vec
from sessions_app.chats import service as chats
from sessions_app.chats.models import Chat
from sessions_app.gate import steps
from sessions_app.gate.models import Session
from sessions_app.levels import access, store
from sessions_app.logs import log_store
from sessions_app.pages.workspace import thread
from sessions_app.pages.workspace.views import PAGE_CHATS
from tests.level import LEVEL_JSON, name_of, plugin_context

UNSIZED = {key: value for key, value in LEVEL_JSON.items() if key != "meshBounds"}


@pytest.fixture
def tab(owner):
    return Client(headers={"host": "127.0.0.1:4317", "HX-Request": "true"})


def send(tab, prompt, **fields):
    return tab.post("/workspace/send", {"prompt": prompt, **fields})


def kinds(thread):
    return [type(item).__name__ for item in thread.items]


def examples(tab):
    return {example.topic: example.prompt for example in tab.get("/").context["examples"]}


@pytest.mark.parametrize(
    "level", [LEVEL_JSON, UNSIZED, {"actors": []}], ids=["sample", "unsized", "empty"]
)
def test_each_example_gives_a_plan_that_waits_and_changes_this_level(tab, api, level):
    api.put("/v1/editors/sandbox/level", level)
    assert examples(tab)
    for prompt in examples(tab).values():
        shown = send(tab, prompt).context["shown"]
        assert shown.session.status == "awaiting_approval"
        assert shown.changes


def test_the_sample_levels_examples_show_what_callboard_is_for(tab):
    assert list(examples(tab)) == ["Put", "Scatter", "Build", "Clean up"]
    assert "Roll back" in tab.get("/").text


def test_an_offer_and_likely_answers_are_buttons_until_something_else_is_said(tab, owner):
    chat = chats.create(by=owner)
    payload = {"offer": {"prompt": "raise Bench 5", "ignored": "<i>Sam</i>"}, "choices": ["5 m"]}
    chats.record_reply(chat, route="/v1/session/start", summary="Hm", text="Hm", payload=payload)
    page = tab.get("/", {"chat": chat.pk}).text
    assert re.findall(r'data-says="(.*?)"', page) == ["raise Bench 5", "5 m"]
    assert "<s>&lt;i&gt;Sam&lt;/i&gt;</s>" in page
    assert "data-says" not in send(tab, "raise Bench 5", chat=chat.pk).text


def test_the_composer_is_offered_the_levels_own_actors(tab):
    found = tab.get("/workspace/complete", {"text": "delete Barrel_0"}).json()["completions"]
    assert {"delete Barrel_01", "delete Barrel_03"} <= set(found)


def test_a_fix_waits_in_the_chat_even_where_low_risk_edits_run(tab):
    fields = {"fix": "floating", "actor": name_of("Barrel_03"), "mode": "agent"}
    context = send(tab, "Fix: Barrel_03 floats", **fields).context
    [change] = context["shown"].changes
    assert (change.after.title, change.after.location.z) == ("Barrel_03", 0)
    assert context["shown"].session.status == "awaiting_approval"
    assert kinds(context["thread"]) == ["Message", "Card"]


def test_fixing_a_whole_kind_leaves_the_other_kinds(tab):
    changes = send(tab, "Drop everything", fix="floating").context["shown"].changes
    assert {change.actor.title for change in changes} == {"Barrel_02", "Barrel_03", "Statue"}


def test_the_fix_for_a_stray_actor_is_to_delete_it(tab, owner):
    editor = access.find("sandbox", owner)
    [bench] = store.level_of(editor).find("Bench")
    store.change_level(editor, [replace(bench, location=Vec(9e6, 0, 0))])
    [change] = send(tab, "Fix", fix="stray", actor=bench.name).context["shown"].changes
    assert (change.before.title, change.after) == ("Bench", None)


def test_a_problem_that_has_gone_is_not_fixed(tab):
    assert "no longer there" in send(tab, "Fix", fix="sunk", actor=name_of("Bench"))["HX-Trigger"]
    assert not Chat.objects.exists()


def test_the_two_copies_of_a_plans_controls_share_no_id(tab):
    ids = re.findall(r' id="(.*?)"', send(tab, "raise Bench 50").text)
    assert len(ids) == len(set(ids))


def test_a_tab_is_sent_its_chat_again_only_when_that_has_changed(tab, owner):
    place = {"chat": send(tab, "raise Bench 50")["Callboard-Chat"]}
    seen = {"Callboard-Digest": tab.get("/workspace/refresh", place)["Callboard-Digest"]}
    assert tab.get("/workspace/refresh", place, headers=seen).status_code == 204
    steps.reject(Session.objects.get().pk, by=owner)
    assert "Rejected" in tab.get("/workspace/refresh", place, headers=seen).text


def test_the_main_button_approves_the_whole_plan(tab):
    page = send(tab, "raise Bench 50 then delete Table").text
    assert set(re.findall(r'class="primary" hx-post="(.*?)"', page)) == {"/approvals/approve-all"}


@pytest.mark.parametrize(
    ("prompt", "word"),
    [
        ("put the crates in a circle of radius 9 m", "circle|ring"),
        ("arrange the crates in a grid 3 m apart", "grid"),
        ("align the crates with Crate_01 on Y", "align|line up"),
    ],
)
def test_a_card_names_its_arrangement(tab, prompt, word):
    assert re.search(word, send(tab, prompt).context["shown"].session.plan.summary.lower())


def test_a_request_keeps_its_line_breaks(tab):
    asked = send(tab, "raise Bench 50\nraise Table 20").context["thread"].items[0]
    assert asked.text == "raise Bench 50\nraise Table 20"


def test_a_label_cannot_reverse_the_words_that_are_approved(tab, owner):
    editor = access.find("sandbox", owner)
    [bench] = store.level_of(editor).find("Bench")
    store.change_level(editor, [replace(bench, label="Bench\u202e", folder="a\u2067b")])
    for prompt in ("raise it 50", "delete it", "put it in the Seats folder"):
        response = send(tab, prompt, selected=f'["{bench.name}"]')
        assert response.context["shown"].changes
        assert not re.search("[\u202e\u2067]", response.text)


@pytest.mark.parametrize(
    "query",
    [{"chat": uuid4()}, {"chat": "abc"}, {"editor": "gone"}],
    ids=["erased", "cut", "editor"],
)
def test_an_address_that_leads_nowhere_opens_a_new_chat_and_says_so(client, owner, query):
    page = client.get("/", query)
    assert (page.status_code, page.context["chat"]) == (404, None)
    assert "is gone" in page.text


def test_a_page_does_not_advise_calling_the_api(tab):
    assert "There is no chat with that id." in send(tab, "up 5", chat=uuid4())["HX-Trigger"]


def test_a_session_is_found_by_the_start_of_its_id(tab, client):
    session = str(send(tab, "raise Bench 50").context["shown"].session.pk)
    assert "raise Bench 50" in client.get(f"/sessions/{session[:8]}").text
    for address in ("/sessions/not-an-id", "/no-such-page"):
        missing = client.get(address, headers={"Accept": "text/html"})
        assert (missing.status_code, "Back to the workspace" in missing.text) == (404, True)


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
