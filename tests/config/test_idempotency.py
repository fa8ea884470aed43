from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import OperationalError, connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from config.access.roles import create_user
from config.api import idempotency
from config.models import IdempotencyKey
from config.operations import retention
from sessions_app.chats.models import Chat
from sessions_app.gate.models import Session
from tests.access.team import Caller
from tests.process import Callboard
from tests.provider_stub import ProviderStub

KEY = {"Idempotency-Key": "8e03978e-40d5"}
MOVE = {"prompt": "move Bench up 50", "editorId": "sandbox", "mode": "agent"}


def age(**span):
    IdempotencyKey.objects.update(created_at=F("created_at") - timedelta(**span))


def test_a_start_that_is_sent_twice_makes_one_session(api):
    first, again = (api.post("/v1/session/start", MOVE, headers=KEY) for _ in range(2))
    assert (again.status_code, again.json()) == (200, first.json())
    assert again["Idempotent-Replayed"] == "true"
    assert "Idempotent-Replayed" not in first
    assert Session.objects.count() == 1


def test_an_agents_route_replays_its_own_status_and_refuses_in_its_own_form(api):
    event = {"event_type": "built", "event_data": {}}
    first, again = (api.post("/post_event", event, headers=KEY) for _ in range(2))
    assert (again.status_code, again.json()) == (201, first.json())
    refused = api.post("/execute_agent", {}, headers=KEY)
    assert refused.status_code == 422
    assert "another route or body" in refused.json()["error"]["message"]


@pytest.mark.parametrize(
    ("path", "body"),
    [("/v1/chats", {"title": "B"}), ("/v1/chats?x=1", {}), ("/v1/session/start", {})],
)
def test_a_key_is_refused_for_another_request(api, path, body):
    api.post("/v1/chats", {}, headers=KEY)
    assert api.post(path, body, headers=KEY).status_code == 422
    assert api.post("/v1/chats", {}, headers=KEY).status_code == 200
    assert Chat.objects.count() == 1


def test_each_caller_has_keys_of_its_own(db):
    ada = create_user("ada")
    callers = [Caller(ada), Caller(ada, name="deputy", agent=True), Caller(create_user("bo"))]
    for caller in callers * 2:
        assert caller.send("POST", "/v1/chats", {}, headers=KEY).status_code == 200
    assert Chat.objects.count() == 3


@pytest.mark.parametrize("key", ["", '""', "k" * 256, "a,b", '"open', "a b", "clé"])
def test_a_malformed_key_is_refused_and_nothing_runs(api, key):
    response = api.post("/v1/chats", {}, headers={"Idempotency-Key": key})
    assert response.status_code == 400
    assert "1 to 255" in response.json()["error"]
    assert not Chat.objects.exists()


def test_a_key_is_the_same_in_quotes(api):
    for key in ("k" * 255, f'"{"k" * 255}"'):
        assert api.post("/v1/chats", {}, headers={"Idempotency-Key": key}).status_code == 200
    assert Chat.objects.count() == 1


def test_a_refusal_is_replayed(api):
    first, again = (api.post("/v1/session/start", {}, headers=KEY) for _ in range(2))
    assert (again.status_code, again.json()) == (400, first.json())


def test_work_whose_answer_was_never_stored_does_not_run_again(api, monkeypatch):
    def fail(*_):
        raise OperationalError("disk I/O error")

    with monkeypatch.context() as patch:
        patch.setattr(idempotency, "_keep", fail)
        assert api.post("/v1/chats", {}, headers=KEY).status_code == 200
    soon = api.post("/v1/chats", {}, headers=KEY)
    assert (soon.status_code, soon["Retry-After"]) == (409, "1")
    age(minutes=16)
    later = api.post("/v1/chats", {}, headers=KEY)
    assert (later.status_code, later.get("Retry-After")) == (409, None)
    assert "may have taken effect" in later.json()["error"]
    assert Chat.objects.count() == 1


def test_no_secret_is_stored(api, probe_routes):
    secret = "sk-a-key-that-must-stay-secret"
    saving = {"provider": "openai", "apiKey": secret}
    assert api.post("/v1/credentials/set", saving, headers={"Idempotency-Key": "a"}).json()["ok"]
    assert secret in api.post("/v1/echo", {"title": secret}, headers=KEY).text
    again = api.post("/v1/echo", {"title": secret}, headers=KEY)
    assert again.status_code == 409
    assert "status 200" in again.json()["error"]
    assert secret not in str(list(IdempotencyKey.objects.values()))


def test_a_key_expires(api):
    for hours, chats in ((0, 1), (23, 1), (1, 2), (0, 2)):
        age(hours=hours)
        api.post("/v1/chats", {}, headers=KEY)
        assert Chat.objects.count() == chats


def test_only_expired_keys_are_swept(api):
    for hours, left in ((0, 1), (23, 2), (1, 2)):
        age(hours=hours)
        api.post("/v1/chats", {}, headers={"Idempotency-Key": str(hours)})
        retention.apply()
        assert IdempotencyKey.objects.count() == left


def test_only_a_post_with_the_header_touches_the_table(api):
    with CaptureQueriesContext(connection) as queries:
        api.post("/v1/chats", {})
        api.get("/v1/chats", headers=KEY)
    assert len(queries) > 0
    assert IdempotencyKey._meta.db_table not in str(queries.captured_queries)


def test_the_schema_offers_the_header_on_every_post_and_nowhere_else(api):
    for operations in api.get("/v1/schema").json()["paths"].values():
        for method, operation in operations.items():
            names = [parameter["name"] for parameter in operation.get("parameters", [])]
            assert ("Idempotency-Key" in names) is (method == "post")


@pytest.mark.proof
def test_a_key_holds_through_races_a_second_process_and_a_kill(tmp_path):
    ask = {"prompt": "make it moodier", "provider": "local", "model": "stub-model"}
    with (
        ProviderStub() as provider,
        Callboard(tmp_path, {"LOCAL_BASE_URL": provider.url}) as one,
        Callboard(tmp_path / "two", {"AGENT_DB_PATH": tmp_path / "agent.db"}) as two,
        ThreadPoolExecutor(8) as pool,
    ):
        together = Barrier(8)

        def create(server, key):
            together.wait(30)
            return server.http.post("/v1/chats", json={}, headers={"Idempotency-Key": key})

        for key in map(str, range(20)):
            answers = list(pool.map(create, [one, two] * 4, [key] * 8))
            assert {answer.status_code for answer in answers} <= {200, 409}
            assert len({answer.text for answer in answers if answer.is_success}) == 1
        assert len(one.http.get("/v1/chats").json()["chats"]) == 20

        def plan(server):
            return server.http.post("/v1/task/plan", json=ask, headers=KEY)

        provider.hang()
        pool.submit(plan, one)
        provider.wait_for(1)
        assert [plan(one).status_code, plan(two).status_code] == [409, 409]
        assert two.http.post("/v1/chats", json={}).is_success  # so no write lock is held
        one.restart()
        assert plan(one).status_code == 409
        assert len(provider.requests) == 1
        replay = one.http.post("/v1/chats", json={}, headers={"Idempotency-Key": "0"})
        assert replay.headers["Idempotent-Replayed"] == "true"
