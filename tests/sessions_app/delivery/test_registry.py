import copy
import json
import random

import pytest
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied

from sessions_app.levels import access, store
from sessions_app.levels.wire import Registration
from tests.level import LEVEL_JSON

LEVEL = "/v1/editors/sandbox/level"
SMALL = LEVEL_JSON | {"actors": LEVEL_JSON["actors"][:3]}


def test_the_sandbox_is_there_from_the_start_with_the_sample_level(api, sandbox):
    assert [editor["id"] for editor in api.get("/v1/editors").json()["editors"]] == ["sandbox"]
    assert sandbox.level() == LEVEL_JSON


def test_a_request_is_planned_against_a_registered_level(api, sandbox):
    api.put("/v1/editors/desk", {"project": "Harbour", "level": LEVEL_JSON})
    plan = sandbox.plan("tag all the barrels Explosive", (), editorId="desk")
    assert plan["actions"][0]["params"]["actorNames"] == [f"StaticMeshActor_{n}" for n in (5, 6, 7)]
    assert sandbox.plan("rename Bench to Seat", (), editorId="desk")["actions"] == []


def test_registering_again_without_a_level_keeps_it(api, sandbox):
    api.put("/v1/editors/desk", {"project": "Harbour", "level": SMALL})
    api.put("/v1/editors/desk", {"project": "Harbour", "assets": {"meshPaths": ["/Game/A.A"]}})
    assert sandbox.level("desk") == SMALL | {"meshPaths": ["/Game/A.A"]}


def test_a_registered_editors_results_keep_its_level_current(api, sandbox):
    api.put("/v1/editors/desk", {"project": "Harbour", "level": LEVEL_JSON})
    session = sandbox.ask("move Bench up 50 and tag it Seat", editorId="desk")
    assert [sandbox.report(session, n)["status"] for n in (0, 1)][-1] == "completed"
    assert sandbox.actor("Bench", "desk")["location"] == [500, -400, 50]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_level_loads_the_same_however_it_was_saved(api, sandbox, encoding):
    text = json.dumps(SMALL, indent=2).replace("\n", "\r\n")
    assert api.put(LEVEL, text.encode(encoding)).status_code == 200
    assert sandbox.level() == SMALL


def test_an_export_can_be_imported_and_a_reset_brings_the_sample_back(api, sandbox):
    api.put(LEVEL, SMALL)
    assert api.put(LEVEL, api.get(LEVEL).content).status_code == 200
    api.post("/v1/editors/sandbox/reset")
    assert sandbox.level() == LEVEL_JSON


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("location", [1, 2]),
        ("scale", [1, "big", 1]),
        ("rotation", None),
        ("mass", 3),
        ("tags", "a"),
    ],
)
def test_a_bad_level_is_refused_by_actor_and_field_and_the_old_one_stays(
    api, sandbox, field, value
):
    broken = copy.deepcopy(SMALL)
    broken["actors"][2][field] = value
    error = api.put(LEVEL, broken).json()["error"]
    assert "Crate_02" in error
    assert field in error
    assert sandbox.level() == LEVEL_JSON


def test_a_level_over_the_limit_is_refused(api, settings):
    settings.AGENT_MAX_LEVEL_ACTORS = 2
    assert "AGENT_MAX_LEVEL_ACTORS" in api.put(LEVEL, SMALL).json()["error"]


@pytest.mark.parametrize(
    ("extra", "status", "words"),
    [
        ({"editorId": "nobody"}, 404, "no editor nobody"),
        ({"context": {"selection": ["Ghost"]}}, 400, "Ghost"),
        ({"context": {"mapName": "L_Other"}}, 400, "L_Other, but sandbox has L_HarbourYard"),
    ],
)
def test_a_request_that_does_not_fit_its_editor_is_refused(api, extra, status, words):
    response = api.post("/v1/task/plan", {"prompt": "up 5", "editorId": "sandbox"} | extra)
    assert response.status_code == status
    assert words in response.json()["error"]


def test_an_editor_belongs_to_whoever_registered_it(api):
    api.put("/v1/editors/desk", {"project": "Harbour"})
    stranger = User.objects.create(username="stranger")
    assert [editor.id for editor in access.visible_to(stranger)] == ["sandbox"]
    with pytest.raises(PermissionDenied):
        store.register("desk", Registration(project="Mine"), by=stranger)


def test_an_actor_with_a_very_long_name_is_stored_changed_and_removed(desk):
    name = "Bench_" + random.Random(0).randbytes(4000).hex()  # too varied to be compressed
    for label in ("First", "Second"):
        assert desk.change(actors=[desk.bench(name=name, label=label)]).status_code == 200
    assert [a["label"] for a in desk.level("desk")["actors"] if a["name"] == name] == ["Second"]
    desk.change(removed=[name.upper()])
    assert desk.actor("Second", "desk") is None
