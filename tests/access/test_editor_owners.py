"""An editor that belongs to the wrong account, as after a move to a studio's server."""

from sessions_app.levels.models import Editor
from tests.level import LEVEL_JSON

DESK, PAGE = "/v1/editors/moved", "/admin/sessions_app/editor/moved"
REGISTRATION = {"project": "Harbour", "level": LEVEL_JSON}


def register(caller):
    return caller.client.put(DESK, REGISTRATION, content_type="application/json")


def test_an_admin_gives_an_editor_to_another_account(team):
    register(team.author)
    team.author.ok("/v1/session/start", {"prompt": "delete Bench", "editorId": "moved"})
    assert "An admin can give that editor to you" in register(team.designer).text
    form = {"owner": team.designer.user.pk}
    assert team.approver.client.post(f"{PAGE}/change/", form).status_code != 200
    assert Editor.objects.get(pk="moved").owner == team.author.user
    assert "another account instead" in team.admin.client.post(f"{PAGE}/delete/", form).text
    team.admin.client.post(f"{PAGE}/change/", form)
    assert register(team.designer).status_code == 200


def test_an_admin_deletes_an_editor_that_has_no_record(team):
    register(team.author)
    team.admin.client.post(f"{PAGE}/delete/", {"post": "yes"})
    assert register(team.designer).status_code == 200
