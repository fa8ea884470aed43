import json

import pytest
from django.urls import include, path
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.response import Response
from rest_framework.test import force_authenticate

from planner.wire.shapes import Text, Wire
from sessions_app.logs import log_store, logged, losses, note, request_id, views

KEY = "sk-proj-" + "a1B2" * 10


class Echo(Wire):
    user_prompt: Text
    seen_id: str | None = None


@logged("task")
@extend_schema(request=Echo, responses=Echo)
@api_view(["POST"])
def echo(request):
    body = Echo.model_validate(request.data)
    note(request, request=body)
    return Response(Echo(user_prompt=body.user_prompt, seen_id=request_id(request)))


urlpatterns = [path("v1/echo", echo), path("", include("sessions_app.logs.urls"))]


@pytest.fixture
def caller(api, settings, tmp_path):
    settings.ROOT_URLCONF = __name__
    settings.AGENT_TASK_LOG_PATH = tmp_path / "logs"
    return api


def send(caller, body):
    return caller.post("/v1/echo", body.encode() if isinstance(body, str) else body).json()


def last(caller):
    return caller.get("/v1/task/logs").json()["entries"][-1]


def test_a_success_is_logged_under_the_id_of_its_answer(caller):
    answer, entry = send(caller, {"userPrompt": " hi "}), last(caller)
    assert answer["requestId"] == answer["seenId"] == entry["requestId"] == entry["id"]
    assert (entry["ok"], entry["route"], entry["caller"]) == (True, "/v1/echo", "owner")
    assert entry["request"] == {"userPrompt": "hi"}
    assert entry["provider"].keys() == {"name", "model", "adapter", "configured"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ['{"prompt": "свет"}', '{"prompt": "свет'])
def test_a_refused_body_is_logged_as_it_was_typed(caller, text, encoding):
    answer, entry = send(caller, text.encode(encoding)), last(caller)
    assert (entry["id"], entry["error"]) == (answer["requestId"], answer["error"])
    assert entry["ok"] is False
    assert entry["request"] == {"rawBodySample": text}


def test_a_long_refused_body_is_logged_by_its_start(caller):
    body = json.dumps({"prompt": "x" * 100_000})
    assert send(caller, body)["requestId"] == last(caller)["id"]
    assert last(caller)["request"] == {"rawBodySample": body[:4000]}


@pytest.mark.parametrize(
    "body",
    [
        {"userPrompt": f"use\n{KEY}"},
        {"prompt": f"use\n{KEY}"},
        {"prompt": f"{'x' * 3970} {KEY}"},
        {"apiKey": 'odd " a1B2'},
        {"prompt": json.dumps({"api_key": "a1B2"})},
        '{"OPENAI_API_KEY" : "a1B2',
        "{'x-api-key': 'a1B2'}",
        "provider=openai&apiKey=a1B2",
        '{"apiKey": "a1B2"}'.encode("utf-16"),
    ],
    ids=range(9),
)
def test_no_key_reaches_the_log(caller, body, settings):
    settings.OPENAI_API_KEY = KEY
    assert send(caller, body)["requestId"] == last(caller)["id"]
    assert "a1B2" not in json.dumps(last(caller))


def test_a_log_that_cannot_be_written_warns_once_and_fails_nothing(caller, settings, monkeypatch):
    warnings = []
    monkeypatch.setattr(losses._logger, "warning", lambda text, *_: warnings.append(text))
    settings.AGENT_TASK_LOG_PATH.touch()
    assert all(send(caller, {"userPrompt": "hi"})["ok"] for _ in range(3))
    assert ["AGENT_TASK_LOG_PATH" in warning for warning in warnings] == [True]


def test_a_logged_view_keeps_its_schema_and_its_csrf_exemption():
    schema = SchemaGenerator(patterns=urlpatterns[:1]).get_schema(public=True)
    assert "Echo" in str(schema["paths"]["/v1/echo"]["post"]["requestBody"])
    assert echo.csrf_exempt


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", range(10, 60)),
        ("limit=999", range(10, 60)),
        ("limit=some", range(10, 60)),
        ("limit=-1", [59]),
        ("limit=2&offset=3", [55, 56]),
    ],
)
def test_the_routes_give_at_most_the_latest_fifty_oldest_first(caller, query, expected):
    for n in range(60):
        log_store().append("session", {"n": n})
    answer = caller.get(f"/v1/session/logs?{query}").json()
    assert [entry["n"] for entry in answer["entries"]] == list(expected)
    assert answer["limit"] == answer["count"] == len(expected)


def test_only_a_superuser_reads_the_logs(rf, django_user_model):
    request = rf.get("/v1/task/logs")
    force_authenticate(request, django_user_model.objects.create(username="other"))
    assert views.latest(request, kind="task").status_code == 403
