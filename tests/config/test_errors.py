import pytest

pytestmark = pytest.mark.usefixtures("probe_routes")


@pytest.mark.parametrize(
    "call", ["GET /v1/nothing", "GET /v1/echo/", "DELETE /v1/echo", "OPTIONS /v1/echo"]
)
def test_an_unknown_route_or_method_is_a_json_404(api, call):
    response = api.request(*call.split(), headers={"accept": "text/html"})
    assert response.status_code == 404
    assert response.json()["ok"] is False
    assert call in response.json()["error"]


@pytest.mark.parametrize(
    ("kind", "status", "text"),
    [
        ("invalid", 400, "Too short."),
        ("denied", 403, "Not yours."),
        ("missing", 404, "No such chat."),
        ("storage", 500, "disk I/O error"),
    ],
)
def test_a_raised_error_becomes_the_envelope(api, kind, status, text):
    response = api.get(f"/v1/fail/{kind}")
    assert (response.status_code, response.json()["ok"]) == (status, False)
    assert text in response.json()["error"]


def test_a_bug_is_logged_and_its_text_is_kept_from_the_caller(api, caplog):
    response = api.get("/v1/fail/bug")
    assert response.status_code == 500
    assert "sk-secret" not in response.json()["error"]
    assert "KeyError" in caplog.text


def test_a_missing_field_is_named(api):
    assert api.post("/v1/actor").json() == {"ok": False, "error": "actorName is required"}


def test_a_reply_gains_ok_and_has_no_nulls(api):
    assert api.post("/v1/actor", {"actorName": "Rock"}).json() == {"ok": True, "actorName": "Rock"}


def test_an_unknown_page_is_a_page_only_for_a_browser(api):
    page = api.request("GET", "/x", headers={"accept": "text/html"})
    assert (page.status_code, "no page at this address" in page.text) == (404, True)
    assert "GET /x" in api.get("/x").json()["error"]
