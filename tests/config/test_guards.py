import pytest

pytestmark = pytest.mark.usefixtures("probe_routes")


@pytest.mark.parametrize("host", ["localhost:4317", "127.0.0.1", "[::1]:4317", "LOCALHOST:1"])
def test_our_own_pages_may_call_under_any_loopback_name(api, host):
    response = api.post("/v1/echo", {}, headers={"host": host, "origin": f"http://{host}"})
    assert response.json()["caller"] == "owner"


@pytest.mark.parametrize("path", ["/v1/echo", "/health", "/admin/"])
@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "other.example"}, 400),
        ({"host": "localhost.other.example"}, 400),
        ({"origin": "http://other.example"}, 403),
        ({"origin": "http://127.0.0.1:8000"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "cross-site", "sec-fetch-dest": "image"}, 403),
    ],
)
def test_another_site_cannot_act_as_the_owner(api, path, headers, status):
    response = api.get(path, headers=headers)
    assert (response.status_code, response.json()["ok"]) == (status, False)


def test_a_link_from_another_site_may_be_followed(api):
    headers = {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}
    assert api.get("/admin/", headers=headers).status_code == 200


@pytest.mark.parametrize("kind", ["text/plain", "application/x-www-form-urlencoded", ""])
def test_a_body_must_say_that_it_is_json(api, kind):
    response = api.post("/v1/echo", {}, content_type=kind)
    assert response.status_code == 415
    assert "Content-Type: application/json" in response.json()["error"]


def test_the_content_type_may_have_capitals_and_a_charset(api):
    response = api.post("/v1/echo", [1], content_type="Application/JSON; charset=UTF-8")
    assert response.json()["body"] == [1]


@pytest.mark.parametrize("path", ["/v1/chats/a%00", "/v1/echo?a=%00", "/admin/?q=%00"])
def test_nul_in_an_address_is_refused(api, path):
    assert "NUL" in api.get(path).json()["error"]


def test_only_a_level_upload_or_a_batchs_result_gets_the_larger_limit(api, settings):
    settings.AGENT_MAX_BODY_BYTES, settings.AGENT_MAX_LEVEL_BYTES = 10, 20
    assert api.post("/v1/echo", b"1" * 10).status_code == 200
    assert api.put("/v1/editors/echo", b"1" * 11).status_code == 200
    assert "AGENT_MAX_BODY_BYTES" in api.post("/v1/editors/echo", b"1" * 11).json()["error"]
    assert "AGENT_MAX_LEVEL_BYTES" in api.put("/v1/editors/echo", b"1" * 21).json()["error"]
    assert api.post("/v1/editors/echo/results", b"1" * 11).status_code != 413
    assert api.post("/v1/editors/echo/results", b"1" * 21).status_code == 413
