"""The same rules on real processes, PostgreSQL and Redis."""

import re

import httpx
import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.access.team import PASSWORD
from tests.mcp.connecting import connected
from tests.services import Postgres, Redis, Studio, wait_for

pytestmark = pytest.mark.proof

LIMIT = 150


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    with Redis(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture(scope="module")
def studio(tmp_path_factory, redis):
    folder = tmp_path_factory.mktemp("access")
    env = {
        "AGENT_REQUESTS_PER_MINUTE": LIMIT,
        "AGENT_LOGIN_ATTEMPTS": 2,
        "AGENT_REQUIRE_SECOND_PERSON": "true",
    }
    with (
        Postgres(folder / "postgres") as postgres,
        Studio(folder, postgres.url, redis.url, env=env) as running,
    ):
        manage(running, "create_user", "ada", "--password", PASSWORD)
        manage(running, "create_user", "grace", "--role", "approver", "--password", PASSWORD)
        yield running


@pytest.fixture
def site(studio):
    return studio.webs[0]


def manage(studio, *arguments):
    done = studio.run("manage", *arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def agent_of_ada(studio, name):
    secret = manage(studio, "create_token", "ada", "--agent", "--name", name)
    return {"authorization": f"Bearer {secret}"}


def log_in(web, name, password):
    with httpx.Client(base_url=web.url, trust_env=False, timeout=60) as http:
        csrf = re.search(r'csrfmiddlewaretoken" value="(\w+)', http.get("/login").text)[1]
        form = {"username": name, "password": password, "csrfmiddlewaretoken": csrf}
        return http.post("/login", data=form).status_code


def test_the_deployment_check_is_clean(studio):
    assert manage(studio, "check", "--deploy").endswith("no issues (0 silenced).")


def test_an_agent_proposes_and_a_second_person_approves_in_a_browser(studio, site, open_page):
    with connected(site.url, headers=agent_of_ada(studio, "assistant")) as assistant:
        report = assistant.plan_request(prompt="delete Rock_Large")

    def page_of(name):
        page = open_page(report["url"])
        page.get_by_label("Name").fill(name)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Log in").click()
        return page

    own = page_of("ada")
    expect(own.get_by_text("This needs a second person.")).to_be_visible()
    other = page_of("grace")
    other.get_by_role("button", name="Approve", exact=True).click()
    expect(own.get_by_role("button", name="Undo")).to_be_visible()
    other.get_by_role("button", name="Log out").click()
    expect(other.get_by_label("Password")).to_be_visible()


def test_a_revoked_token_loses_its_face_stream(studio, site):
    headers = agent_of_ada(studio, "viewer")
    url = f"ws://127.0.0.1:{site.port}/ws/avatars/default"
    with connect(url, additional_headers=headers, proxy=None, max_queue=None) as socket:
        manage(studio, "revoke_token", headers["authorization"].split()[1])
        with pytest.raises(ConnectionClosed, match="4401"):
            wait_for(lambda: not socket.recv(60), "the socket to close")


def test_requests_are_counted_across_processes(studio):
    first, second = studio.webs
    headers = agent_of_ada(studio, "hasty")

    def refused(web):
        return web.http.get("/v1/chats", headers=headers).status_code == 429

    def the_other_refuses_at_once():  # a new minute may begin in between
        return any(refused(first) for _ in range(2 * LIMIT + 1)) and refused(second)

    assert the_other_refuses_at_once() or the_other_refuses_at_once()


def test_both_limits_hold_while_redis_is_down(studio, redis):
    first, second = studio.webs
    headers = agent_of_ada(studio, "tireless")
    redis.kill()
    try:
        assert [log_in(web, "eve", "guess") for web in (first, second, first)] == [200, 200, 429]
        assert log_in(second, "ada", PASSWORD) == 302
        statuses = (first.http.get("/v1/chats", headers=headers) for _ in range(2 * LIMIT + 1))
        assert {response.status_code for response in statuses} == {200, 429}
    finally:
        redis.start()
