from datetime import UTC, datetime

import pytest
import time_machine
from django.test import Client

from tests.access.team import PASSWORD


@pytest.fixture(autouse=True)
def clock(team, settings):
    settings.AGENT_LOGIN_ATTEMPTS = 2
    with time_machine.travel(datetime(2030, 1, 1, 0, 0, 20, tzinfo=UTC), tick=False) as clock:
        yield clock


def log_in(name="author", password="wrong", address="192.0.2.1", browser=None, **extra):
    return (browser or Client()).post(
        "/login", {"username": name, "password": password}, REMOTE_ADDR=address, **extra
    )


def test_guessing_at_a_name_stops_the_guesser_and_not_its_owner(clock):
    assert log_in().status_code == log_in(" AUTHOR").status_code == 200
    clock.shift(100)
    refused = log_in(password=PASSWORD)
    assert (refused.status_code, refused["Retry-After"]) == (429, "200")
    assert log_in(password=PASSWORD, address="192.0.2.3").status_code == 302
    assert log_in("designer", PASSWORD).status_code == 302
    clock.shift(200)
    assert log_in(password=PASSWORD).status_code == 302


def test_guessing_from_many_addresses_stops_all_but_a_browser_that_she_has_used():
    hers, his = Client(), Client()
    log_in(password=PASSWORD, browser=hers)
    log_in("designer", PASSWORD, browser=his)
    statuses = [log_in(address=f"192.0.2.{n // 2}").status_code for n in range(21)]
    assert statuses == [200] * 20 + [429]
    assert log_in(password=PASSWORD, browser=his).status_code == 429
    assert log_in(password=PASSWORD, browser=hers).status_code == 302
    assert [log_in(browser=hers).status_code for _ in range(3)] == [200, 200, 429]


@pytest.mark.parametrize("address", ["192.0.2.1", "2001:db8::{}"])
def test_guessing_from_one_machine_stops_whatever_it_claims_to_be(address):
    statuses = [
        log_in(
            f"name{n}", address=address.format(n), HTTP_X_FORWARDED_FOR=f"10.0.0.{n}"
        ).status_code
        for n in range(1, 8)
    ]
    assert statuses == [200] * 6 + [429]
    assert log_in("designer", PASSWORD, "192.0.2.2").status_code == 302


def test_logins_that_succeed_use_nothing_up():
    assert [log_in(password=PASSWORD).status_code for _ in range(3)] == [302] * 3


def test_the_admins_login_is_limited_too(team):
    form = {"username": "admin", "password": "wrong"}
    statuses = [team.designer.client.post("/admin/login/", form).status_code for _ in range(3)]
    assert statuses == [200, 200, 429]


def test_each_caller_has_so_many_requests_a_minute(team, settings, clock):
    settings.AGENT_REQUESTS_PER_MINUTE = 2
    assert [team.deputy.get("/v1/chats").status_code for _ in range(3)] == [200, 200, 429]
    assert team.deputy.post("/mcp")["Retry-After"] == "40"
    assert not team.deputy.connects()
    assert team.deputy.get("/health").status_code == team.author.get("/v1/chats").status_code == 200
    assert [team.nobody.get("/v1/chats").status_code for _ in range(3)] == [401, 401, 429]
    clock.shift(40)
    assert team.deputy.get("/v1/chats").status_code == 200


def test_the_local_owner_has_no_limit(api, settings):
    settings.CALLER_IS_OWNER, settings.AGENT_REQUESTS_PER_MINUTE = True, 1
    assert [api.get("/v1/chats").status_code for _ in range(3)] == [200] * 3
