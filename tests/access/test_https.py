import pytest
from django.test import Client

from config.access.transport import source_of

PUBLIC = "https://callboard.example.com"
ELSEWHERE = {"REMOTE_ADDR": "192.0.2.1"}
PROXIED = {"HTTP_X_FORWARDED_PROTO": "https", "HTTP_X_FORWARDED_FOR": "192.0.2.1"}


@pytest.fixture(autouse=True)
def _https(team, settings):
    settings.AGENT_PUBLIC_URL, settings.SECURE_SSL_HOST = PUBLIC, "callboard.example.com"
    settings.SECURE_SSL_REDIRECT = settings.CSRF_COOKIE_SECURE = True
    settings.SECURE_HSTS_SECONDS = 60


def test_another_machine_must_come_over_https(team):
    assert "HTTPS" in team.author.get("/v1/chats", **ELSEWHERE).json()["error"]
    assert team.author.get("/v1/chats", **ELSEWHERE, **PROXIED).status_code == 403
    assert team.author.get("/approvals", **ELSEWHERE).url == f"{PUBLIC}/approvals"
    assert not team.author.connects(peer="192.0.2.1")
    assert team.nobody.get("/health", **ELSEWHERE).status_code == 200


def test_through_the_proxy_cookies_are_secure(team):
    page = Client().get("/login", **PROXIED)
    assert page.cookies["callboard_csrf"]["secure"]
    assert "Strict-Transport-Security" in page
    assert team.author.connects(origin=PUBLIC, **{"x-forwarded-proto": "https"})


def test_this_machine_may_use_plain_http(team):
    page = Client().get("/login")
    assert not page.cookies["callboard_csrf"]["secure"]
    assert "Strict-Transport-Security" not in page
    assert team.author.get("/v1/chats").status_code == 200
    assert team.author.connects()


def test_links_for_mcp_clients_lead_to_the_public_address(team):
    _, report = team.deputy.tool("plan_request", {"prompt": "move Barrel_01 up 5"})
    assert report.url.startswith(f"{PUBLIC}/sessions/")


@pytest.mark.parametrize(
    ("peer", "chain", "caller"),
    [
        ("127.0.0.1", "203.0.113.9, 192.0.2.1", "192.0.2.1"),
        ("127.0.0.1", "192.0.2.1:50123, 127.0.0.2", "192.0.2.1"),
        ("::1", "[2001:db8::1]:443", "2001:db8::1"),
        ("192.0.2.7", "127.0.0.1", "192.0.2.7"),
    ],
)
def test_only_a_trusted_proxy_says_who_called(peer, chain, caller):
    assert source_of(peer, False, chain, "https").address == caller
