import re

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.operations.running import MANUAL, plugin_of
from tests.plugin import Plugin
from tests.services import wait_for

REQUESTS = "callboard_http_requests_total"


def samples(answer):
    assert answer.headers["Content-Type"].startswith("text/plain; version=0.0.4")
    return [s for family in text_string_to_metric_families(answer.text) for s in family.samples]


def total(answer, name, **labels):
    matching = [s for s in samples(answer) if s.name == name and labels.items() <= s.labels.items()]
    return sum(sample.value for sample in matching)


def test_requests_are_counted_and_timed_by_route(api):
    before = api.get("/metrics")
    Plugin(api.post).plan("move up 50")
    api.post("/v1/task/plan", {})
    after = api.get("/metrics")

    def rise(name, **labels):
        labels["route"] = "/v1/task/plan"
        return total(after, name, **labels) - total(before, name, **labels)

    assert (rise(REQUESTS, status="200"), rise(REQUESTS, status="400")) == (1, 1)
    assert rise("callboard_http_request_duration_seconds_bucket", le="+Inf") == 2
    assert rise("callboard_http_request_duration_seconds_sum") > 0


def test_callers_cannot_invent_labels(api):
    api.get("/v1/chats/made-up")
    api.get("/made-up")
    api.request("MADE-UP", "/health")
    assert "made-up" not in api.get("/metrics").text.lower()


def test_waiting_sessions_are_a_gauge(api):
    plugin = Plugin(api.post)
    first, _ = (plugin.start("move up 50", mode="chat") for _ in range(2))
    assert total(api.get("/metrics"), "callboard_sessions", status="awaiting_approval") == 2
    plugin.approve(first)
    assert total(api.get("/metrics"), "callboard_sessions", status="awaiting_approval") == 1


def test_a_stranger_gets_401_and_not_the_login_page(api, settings):
    settings.CALLER_IS_OWNER = False
    assert api.get("/metrics").status_code == 401


def test_the_manual_lists_every_metric(api):
    served = re.findall(r"^# TYPE (\w+)", api.get("/metrics").text, re.M)
    assert served == re.findall(r"^\| `(callboard_\w+)`", MANUAL, re.M)


@pytest.mark.proof
def test_one_web_process_reports_them_all_and_itself_without_redis(studio, redis):
    token = studio.run("manage", "create_token", "owner").stdout.strip()
    webs = [studio.add("web").start() for _ in range(2)]
    for web, calls in zip(webs, (1, 2), strict=True):
        web.http.headers["Authorization"] = f"Bearer {token}"
        for _ in range(calls):
            plugin_of(web).plan("move up 50")

    def plans():
        return total(webs[0].http.get("/metrics"), REQUESTS, route="/v1/task/plan")

    wait_for(lambda: plans() == 3)
    redis.kill()
    assert plans() == 1
