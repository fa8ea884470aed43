import re
import shlex
from io import StringIO
from pathlib import Path

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command

from config import websockets
from config.models import Token
from tests.access.team import Caller

MANUAL = Path(__file__).parents[2] / "docs/access.md"


def manage(*arguments):
    call_command(*arguments, stdout=(printed := StringIO()))
    return printed.getvalue()


def test_the_manuals_commands_run(db):
    for line in re.findall(r"^callboard manage (?!check)(.*)", MANUAL.read_text("utf-8"), re.M):
        words = shlex.split(line, comments=True)
        # PostgreSQL does not take numbers back after an earlier test.
        manage(*(str(Token.objects.last().pk) if word.isdecimal() else word for word in words))
    listing = manage("list_users")
    assert "ada: designer\n" in listing
    assert "grace: approver\n" in listing
    assert re.search(r"token \d+: assistant, agent, made \S+, revoked", listing)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["create_user", "Author"], "already a user"),
        (["create_user", "two words"], "valid username"),
        (["create_user", "x" * 200], "at most 150"),
        (["create_user", "new", "--password", "short"], "too short"),
        (["create_user", "new", "--role", "agent", "--password", "long enough"], "cannot log in"),
        (["create_token", "author", "--name", "x" * 200], "at most 120"),
        (["revoke_token", "9" * 30], "no such token"),
    ],
)
def test_a_command_says_what_is_wrong(team, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        manage(*arguments)


def test_the_admin_shows_a_new_token_once(team):
    form = {"user": team.designer.user.pk, "name": "made here"}
    page = team.admin.client.post("/admin/config/token/add/", form)
    (secret,) = re.findall(r"cb_[\w-]+", page.text)
    token = Token.objects.with_secret(secret).get(user=team.designer.user)
    assert secret not in team.admin.get(f"/admin/config/token/{token.pk}/change/").text


def test_an_approver_lists_only_their_own_editors(team):
    team.author.send("PUT", "/v1/editors/desk", {"project": "Harbour"})
    assert [each["id"] for each in team.approver.get("/v1/editors").json()["editors"]] == [
        "sandbox"
    ]
    assert team.approver.get("/map/desk").status_code == 404  # it has no session to preview


@pytest.mark.parametrize("ending", ["revoke", "disable", "log out"])
def test_an_open_websocket_ends_with_its_callers_access(team, client, monkeypatch, ending):
    monkeypatch.setattr(websockets, "RECHECK_SECONDS", 0.01)
    client.force_login(team.author.user)
    cookie = f"callboard_session={client.session.session_key}"
    caller, headers = (Caller(), {"cookie": cookie}) if ending == "log out" else (team.author, {})
    end = {
        "revoke": lambda: manage("revoke_token", caller.secret),
        "disable": lambda: User.objects.update(is_active=False),
        "log out": lambda: client.post("/logout"),
    }[ending]

    @async_to_sync
    async def listen():
        socket = caller.socket("/ws/live", **headers)
        await socket.send_input({"type": "websocket.connect"})
        assert (await socket.receive_output(30))["type"] == "websocket.accept"
        await sync_to_async(end)()
        while (message := await socket.receive_output(30))["type"] == "websocket.send":
            pass
        await socket.send_input({"type": "websocket.disconnect", "code": 1000})
        await socket.wait(30)
        return message

    assert listen() == {"type": "websocket.close", "code": 4401}
