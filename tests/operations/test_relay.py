import httpx
import pytest

from config.operations import CannotProceed
from config.operations.relay import parse_address, parse_token
from tests.operations.running import documented, plugin_of
from tests.process import CALLBOARD, Callboard
from tests.provider_stub import ProviderStub

JSON = {"Content-Type": "application/json"}


def relay_to(url, folder, token="cb_secret"):
    command = (CALLBOARD, documented("relay")[0], url)
    return Callboard(folder, {"CALLBOARD_TOKEN": token}, command)


@pytest.fixture(scope="module")
def _running(tmp_path_factory):
    with ProviderStub(models=[]) as server:
        server.models = None
        with relay_to(server.url, tmp_path_factory.mktemp("relay")) as relay:
            yield relay, server


@pytest.fixture
def relay(_running):
    return _running[0]


@pytest.fixture
def server(_running):
    _running[1].requests.clear()
    return _running[1]


def test_a_call_and_its_answer_pass_unchanged_with_the_relays_token(relay, server):
    server.reply(b'{"ok":  false}', 429, {"Retry-After": "7", "Set-Cookie": "a=b"})
    body = '{"prompt": "café"}'.encode("utf-16")
    posing = {"Authorization": "Bearer other", "Cookie": "a=b", "X-Forwarded-For": "127.0.0.9"}
    answer = relay.http.post("/v1/a%20b?q=%26+1", content=body, headers=JSON | posing)
    assert (answer.status_code, answer.content) == (429, b'{"ok":  false}')
    assert (answer.headers["Retry-After"], answer.headers.get("Set-Cookie")) == ("7", None)
    (call,) = server.requests
    assert (call.method, call.path, call.body) == ("POST", "/v1/a%20b?q=%26+1", {"prompt": "café"})
    assert call.headers["Content-Length"] == str(len(body))
    assert [call.headers[name] for name in posing] == ["Bearer cb_secret", None, None]


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [
        ("/v1/chats", JSON | {"Origin": "https://elsewhere.example"}, 403),
        ("/v1/chats", JSON | {"Sec-Fetch-Site": "cross-site"}, 403),
        ("/v1/chats", JSON | {"Host": "elsewhere.example"}, 400),
        ("/v1/chats", {"Content-Type": "text/plain"}, 415),
        ("/admin/", JSON, 404),
        ("/v1/%2e%2e/admin/", JSON, 404),
    ],
)
def test_a_web_page_cannot_spend_the_token(relay, server, path, headers, status):
    answer = relay.http.post(path, content=b"{}", headers=headers)
    assert (answer.status_code, answer.json()["ok"], server.requests) == (status, False, [])


def test_a_call_whose_answer_is_lost_is_not_repeated(relay, server):
    server.drop()
    answer = relay.http.post("/v1/session/approve", json={})
    assert (answer.status_code, len(server.requests)) == (502, 1)
    assert "may have been carried out" in answer.json()["error"]


def test_it_keeps_no_data_and_prints_no_token(relay):
    assert [path.name for path in relay.folder.iterdir()] == ["console.txt"]
    assert "cb_secret" not in relay.output


@pytest.mark.parametrize(
    "given", ["HTTPS://Studio.lan", " https://studio.lan/ ", "https://studio.lan/v1"]
)
def test_an_address_is_read_as_people_paste_it(given):
    assert parse_address(given, 4317) == httpx.URL("https://studio.lan")


@pytest.mark.parametrize(
    "given",
    ["", "studio.lan", "ftp://a", "http://a:b@c", "http://a:99999", "http://localhost:4317"],
)
def test_an_unusable_address_is_refused(given):
    with pytest.raises(CannotProceed):
        parse_address(given, 4317)


@pytest.mark.parametrize("given", [None, " ", "two words", "cb_é"])
def test_an_unusable_token_is_refused(given):
    with pytest.raises(CannotProceed, match="token"):
        parse_token(given)


@pytest.mark.proof
def test_the_plugin_works_through_it_and_hears_when_the_server_is_down(studio, tmp_path):
    web = studio.add("web")
    token = studio.run("manage", "create_token", "owner").stdout
    with relay_to(web.url, tmp_path / "relay", token) as relay:
        down = relay.http.get("/health")
        assert (down.status_code, down.json()["ok"]) == (502, False)
        assert f"cannot reach {web.url}" in down.json()["error"]
        assert web.start().http.get("/v1/chats").status_code == 401
        plugin = plugin_of(relay)
        session = plugin.start("move up 50", mode="chat")
        plugin.approve(session)
        assert plugin.report(session)["status"] == "completed"
        second = relay.run()
        assert (second.returncode, "cannot listen" in second.stderr) == (1, True)
