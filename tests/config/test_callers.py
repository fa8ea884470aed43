from io import StringIO

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command

from config.models import Token

pytestmark = pytest.mark.usefixtures("probe_routes")


@pytest.fixture
def ada(db, settings):
    """An account on a server that is bound beyond loopback."""
    settings.CALLER_IS_OWNER = False
    return User.objects.create_user("ada", password="correct horse")


def bearer(secret):
    return {"authorization": f"Bearer {secret}"}


def test_the_local_caller_is_the_owner_at_no_cost_in_queries(api, django_assert_num_queries):
    api.get("/v1/echo")
    with django_assert_num_queries(0):
        assert api.post("/v1/echo").json()["caller"] == "owner"


def test_the_owner_cannot_lock_themselves_out(api, owner):
    owner.is_active = owner.is_staff = False
    owner.save()
    assert api.get("/admin/").status_code == 200


def test_another_machine_is_never_the_owner(api):
    assert api.get("/v1/echo", REMOTE_ADDR="192.0.2.1").status_code == 401


def test_beyond_loopback_only_health_and_login_are_open(api, ada):
    assert api.get("/health").status_code == api.get("/login").status_code == 200
    for path in ("/v1/chats", "/v1/schema", "/v1/docs"):
        assert api.get(path).status_code == 401
    assert api.get("/admin/").url == "/login?next=/admin/"


def test_a_token_names_its_user_and_is_stored_hashed(api, ada):
    call_command("create_token", "ada", stdout=(printed := StringIO()))
    secret = printed.getvalue().strip()
    assert api.post("/v1/echo", headers=bearer(secret)).json()["caller"] == "ada"
    assert secret not in str(Token.objects.values().get())
    assert api.get("/v1/echo", headers=bearer(Token.objects.get().digest)).status_code == 401


def test_a_token_revoked_in_the_admin_stops_working(api, ada, admin_client):
    secret = Token.objects.issue(ada)
    form = {"action": "revoke", "_selected_action": Token.objects.get().pk}
    admin_client.post("/admin/config/token/", form)
    assert api.get("/v1/echo", headers=bearer(secret)).status_code == 401


def test_a_token_ends_with_its_account(api, ada):
    secret = Token.objects.issue(ada)
    User.objects.filter(pk=ada.pk).update(is_active=False)
    assert api.get("/v1/echo", headers=bearer(secret)).status_code == 401


def test_a_token_needs_an_account(db):
    with pytest.raises(CommandError, match="create_user"):
        call_command("create_token", "nobody")


def test_a_login_session_needs_its_csrf_token_to_write(api, ada):
    def csrf():
        return {"x-csrftoken": api.client.cookies["callboard_csrf"].value}

    api.get("/login")
    api.client.post("/login", {"username": "ada", "password": "correct horse"}, headers=csrf())
    assert "CSRF" in api.post("/v1/echo").json()["error"]
    assert api.post("/v1/echo", headers=csrf()).json()["caller"] == "ada"
