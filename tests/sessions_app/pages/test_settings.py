import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from playwright.sync_api import expect

from planner.providers import keys, preferences
from planner.providers.names import ProviderName
from tests.planner.asking import lift
from tests.process import free_port
from tests.provider_stub import ProviderStub, completion

KEY = "sk-a-made-up-key-0123456789"
OPENAI = ProviderName.OPENAI


@pytest.fixture
def htmx(db):
    return Client(headers={"host": "127.0.0.1:4317", "HX-Request": "true"})


@pytest.fixture
def stub(settings):
    with ProviderStub(models=["small", "<b>big</b>"]) as stub:
        settings.OPENAI_BASE_URL = settings.LOCAL_BASE_URL = stub.url
        yield stub


def toast(response):
    return json.loads(response["HX-Trigger"])["toast"]["text"]


def save(htmx, key=KEY):
    return htmx.post("/settings/keys/save", {"provider": "openai", "apiKey": key})


def change(htmx, change, model):
    body = {"provider": "local", "model": model, "change": change}
    return htmx.post("/settings/preferred-models", body)


def preferred():
    return [each.model for each in preferences.listed()]


def test_a_pasted_key_is_saved_and_never_shown(htmx):
    response = save(htmx, f' "{KEY}"\r\n')
    assert keys.read(OPENAI) == KEY
    assert KEY[-8:] not in response.serialize().decode() + htmx.get("/settings").text


def test_a_bad_key_is_refused_without_an_echo_and_the_old_one_stays(htmx):
    save(htmx)
    response = save(htmx, "secret with spaces")
    assert "copy it again" in toast(response)
    assert b"secret" not in response.serialize()
    assert keys.read(OPENAI) == KEY


def test_a_key_that_no_store_keeps_is_reported(htmx, fake_keyring, settings):
    fake_keyring.set_password = lambda *_: None
    settings.AGENT_SECRETS_DIR.touch()
    assert "could not be saved" in toast(save(htmx))


def test_a_key_can_be_deleted(htmx):
    save(htmx)
    assert "Needs a key" in htmx.post("/settings/keys/delete", {"provider": "openai"}).text
    assert keys.read(OPENAI) is None


def test_the_page_says_when_the_environment_wins(htmx, settings):
    settings.OPENAI_API_KEY = "sk-from-the-environment"
    text = htmx.get("/settings").text
    assert "<code>OPENAI_API_KEY</code> is set, and wins" in text
    assert "sk-from" not in text
    assert "OPENAI_API_KEY is set" in toast(save(htmx))


def test_an_address_is_shown_without_its_password(htmx, settings):
    address = f"127.0.0.1:{free_port()}"
    settings.LOCAL_BASE_URL = f"http://me:hunter2@{address}/v1"
    text = htmx.get("/settings").text
    assert address in text
    assert "hunter2" not in text


@pytest.mark.parametrize("probe", ["test", "models"])
def test_a_provider_that_echoes_the_key_fails_without_it(htmx, stub, probe):
    save(htmx)
    stub.models = None
    stub.fail(401, f"Incorrect key {KEY}")
    text = htmx.post(f"/settings/providers/{probe}", {"provider": "openai"}).text
    assert "Failed." in text
    assert KEY not in text


def test_live_models_are_listed_as_text(htmx, stub):
    text = htmx.post("/settings/providers/models", {"provider": "local"}).text
    assert "It lists 2 models" in text
    assert ">&lt;b&gt;big&lt;/b&gt;</option>" in text


@pytest.mark.parametrize(
    ("action", "model", "order"),
    [
        ("add", " d ", "abcd"),
        ("add", "a", "abc"),
        ("add", " ", "abc"),
        ("remove", "b", "ac"),
        ("up", "c", "acb"),
        ("up", "a", "abc"),
        ("down", "a", "bac"),
        ("down", "c", "abc"),
        ("down", "gone", "abc"),
    ],
)
def test_preferred_models_are_added_removed_and_reordered(htmx, action, model, order):
    for name in "abc":
        change(htmx, "add", name)
    change(htmx, action, model)
    assert preferred() == list(order)


def test_the_pseudo_model_cannot_be_preferred(htmx):
    assert "is not a model" in toast(change(htmx, "add", "rules-only"))


def test_the_query_count_does_not_grow_with_the_models(htmx):
    counts = []
    for names in ("a", "bcde"):
        for name in names:
            change(htmx, "add", name)
        with CaptureQueriesContext(connection) as queries:
            htmx.get("/settings")
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_the_page_shows_the_settings_in_force(htmx, settings):
    settings.AGENT_POLICY_MAX_CREATE_COUNT = 7
    settings.AGENT_PLANNING_ORDER = "model-first"
    text = htmx.get("/settings").text
    assert "AGENT_POLICY_MAX_CREATE_COUNT</code></th><td><strong>7<" in text
    assert "Model first." in text


def test_an_ordinary_user_may_look_but_change_nothing(htmx, settings, django_user_model):
    save(htmx)
    change(htmx, "add", "a")
    settings.CALLER_IS_OWNER = False
    htmx.force_login(django_user_model.objects.create_user("designer"))
    text = htmx.get("/settings").text
    assert "Test connection" in text
    assert "Save key" not in text
    deleting = htmx.post("/settings/keys/delete", {"provider": "openai"})
    for response in (save(htmx, "another-key"), deleting, change(htmx, "remove", "a")):
        assert "ask an admin" in toast(response)
    for route, body in (
        ("credentials/set", {"provider": "openai", "apiKey": "another-key"}),
        ("credentials/delete", {"provider": "openai"}),
        ("models/preferences", {"models": []}),
    ):
        response = htmx.post(f"/v1/{route}", body, content_type="application/json")
        assert (response.status_code, "an admin" in response.json()["error"]) == (403, True)
    assert (keys.read(OPENAI), preferred()) == (KEY, ["a"])


@pytest.mark.proof
def test_the_top_bar_shows_every_page_on_a_phone(open_page):
    page = open_page("/settings", viewport={"width": 320, "height": 640})
    bar = page.get_by_role("navigation", name="Pages")
    assert bar.evaluate("nav => nav.scrollWidth - nav.clientWidth") == 0
    assert bar.get_by_role("link", name="Settings").is_visible()


@pytest.mark.proof
def test_a_key_saved_in_the_browser_is_the_one_that_is_tested(site, open_page):
    port = int(site.env["OPENAI_BASE_URL"].split(":")[-1].removesuffix("/v1"))
    with ProviderStub(port=port) as stub:
        page = open_page("/settings")
        card = page.get_by_role("article", name="OpenAI")
        card.get_by_label("New API key").fill(KEY)
        card.get_by_role("button", name="Save key").click()
        expect(card.get_by_label("New API key")).to_be_empty()
        card.get_by_role("button", name="Test connection").click()
        expect(card).to_contain_text("OpenAI answers and lists 1 model")
    assert stub.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    page.on("dialog", lambda dialog: dialog.accept())
    card.get_by_role("button", name="Delete key").click()
    expect(card).to_contain_text("Needs a key")


def use_openai(htmx):
    save(htmx)
    htmx.post("/settings/preferred-models", {"provider": "openai", "model": "g", "change": "add"})


def make_default(htmx):
    return htmx.post("/settings/providers/default", {"provider": "openai"})


def test_a_provider_that_is_set_up_but_not_used_says_why_and_offers_the_change(htmx, api, stub):
    use_openai(htmx)
    text = htmx.get("/settings").text
    assert ("the rules alone answer" in text, "Make default" in text) == (True, True)
    assert "In use" not in text
    assert "In use" in make_default(htmx).text
    stub.say({"reply": "No."})
    plan = api.post("/v1/task/plan", {"prompt": "conjure some ambience"}).json()["plan"]
    assert plan["plannedBy"] == "openai/g"


def test_the_default_lasts_as_long_as_it_has_a_model(htmx, api):
    assert "Add a preferred model" in toast(make_default(htmx))
    use_openai(htmx)
    make_default(htmx)
    for models, default in (([{"provider": "openai", "model": "h"}], "openai"), ([], "local")):
        api.post("/v1/models/preferences", {"models": models})
        assert api.get("/v1/providers/status").json()["selectedProvider"] == default


def test_a_default_from_the_environment_wins(htmx, api, settings):
    use_openai(htmx)
    make_default(htmx)
    settings.EXPLICIT_SETTINGS = {"AGENT_PROVIDER"}
    assert api.get("/health").json()["provider"] == "local"
    assert "AGENT_PROVIDER is set" in toast(make_default(htmx))
    assert "Make default" not in htmx.get("/settings").text


@pytest.mark.parametrize(
    ("answer", "shown"),
    [
        (completion(json.dumps(lift("Crate"))), "it planned: Move Crate 50 cm up"),
        (completion("ready"), "its plan cannot be used"),
        (completion("", "length", reasoning="Hmm"), "while it was thinking"),
    ],
)
def test_the_test_is_a_real_planning_request(htmx, stub, answer, shown):
    change(htmx, "add", "a")
    stub.reply(answer)
    assert shown in htmx.post("/settings/providers/test", {"provider": "local"}).text
    assert "scene.modifyActor" in json.dumps(stub.requests[0].body["response_format"])


@pytest.mark.django_db(transaction=True)
def test_two_people_who_add_models_at_once_lose_none():
    def add_three(person):
        client = Client(headers={"host": "127.0.0.1:4317", "HX-Request": "true"})
        for number in range(3):
            change(client, "add", f"{person}{number}")
        connection.close()

    add_three("a")
    with ThreadPoolExecutor(3) as people:
        list(people.map(add_three, "bcd"))
    assert len(preferred()) == 12


def test_the_test_says_whether_the_model_calls_tools(htmx, stub):
    change(htmx, "add", "a")
    stub.say(lift("Crate"))
    stub.call(check_level={})
    stub.say(lift("Crate"))
    stub.fail(400, "a does not support tools")
    for shown in ("It calls tools", "it will plan in one go"):
        assert shown in htmx.post("/settings/providers/test", {"provider": "local"}).text
