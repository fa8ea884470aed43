import re
from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from planner.scene.actors import Actor, Component
from planner.scene.vectors import Rot, Vec
from sessions_app.levels import access, store
from sessions_app.levels.wire import EditorAssets
from sessions_app.pages.map.bodies import Body, body_of, form_of
from tests.level import LEVEL_JSON, name_of, sample_level

LEVEL = sample_level()
[CRATE] = LEVEL.find("Crate_01")


def since(client, copy):
    query = {"have": copy["revision"], "version": copy["version"]}
    return client.get("/map/sandbox", query).json()


def words(response):
    return " ".join(re.sub("<.*?>", " ", response.text).split())


@pytest.mark.parametrize(
    ("mesh", "form"),
    [("SM_Tree_Pine", "pine"), ("SM_FloorLamp", "lamp"), ("CUBE", "cube"), ("SM_Street", "mesh")],
)
def test_the_last_known_word_of_a_mesh_chooses_its_form(mesh, form):
    assert form_of(Actor("A", components=(Component("M", mesh=f"/Game/{mesh}.{mesh}"),))) == form


def test_a_body_is_the_actors_real_box():
    body = body_of(replace(CRATE, scale=Vec(-2, 1, 3), rotation=Rot(0, -90, 0)), LEVEL)
    assert (body.centre, body.size, body.guessed) == ([200, 100, 150], [200, 100, 300], 0)


def test_a_size_that_the_level_does_not_give_is_marked_as_a_guess():
    odd = replace(CRATE, components=(Component("M", mesh="/Game/SM_Odd.SM_Odd"),))
    assert body_of(odd, LEVEL).guessed
    assert body_of(LEVEL.find("Sun")[0], LEVEL).size is None


def test_an_unchanged_level_is_not_sent_again(client, db):
    level = client.get("/map/sandbox").json()
    assert len(level["bodies"]) == 32
    assert "bodies" not in since(client, level)


def test_a_tab_is_sent_only_what_has_changed(client, owner):
    editor = access.find("sandbox", owner)
    store.change_level(editor, [replace(CRATE, name="Straße")])
    copy = client.get("/map/sandbox").json()
    keys = {body.name: body.key or body.name.lower() for body in map(Body._make, copy["bodies"])}
    store.change_level(editor, [replace(CRATE, location=Vec(0, 0, 5))])
    store.change_level(editor, [], removed=["Straße", name_of("Bench")])
    news = since(client, copy)
    assert [Body(*row).centre for row in news["bodies"]] == [[0, 0, 55]]
    assert set(news["removed"]) == {keys["Straße"], keys[name_of("Bench")]}
    assert "whole" not in news


def test_a_replaced_level_or_new_sizes_are_sent_whole(client, api, owner):
    copy = client.get("/map/sandbox").json()
    api.put("/v1/editors/sandbox/level", {"actors": LEVEL_JSON["actors"][:3]})
    copy = since(client, copy)
    assert (copy["whole"], len(copy["bodies"])) == (True, 3)
    sizes = EditorAssets.model_validate({"meshBounds": LEVEL_JSON["meshBounds"]})
    store.change_assets(access.find("sandbox", owner), sizes)
    assert [Body(*row).guessed for row in since(client, copy)["bodies"]] == [0, 0, 0]


def test_a_larger_level_takes_no_more_queries(client, api):
    def queries(count):
        api.put("/v1/editors/sandbox/level", {"actors": LEVEL_JSON["actors"][:count]})
        with CaptureQueriesContext(connection) as captured:
            assert len(client.get("/map/sandbox").json()["bodies"]) == count
        return len(captured)

    assert queries(1) >= queries(30)


def test_a_plan_is_drawn_only_on_the_map_of_its_own_editor(client, plugin):
    own = plugin.start("delete Crate_01", selection=(), mode="chat", editorId="sandbox")
    other = plugin.start("delete the selection", mode="chat")
    [(kind, before, after)] = client.get(f"/map/sandbox/{own['sessionId']}").json()["changes"]
    assert (kind, before[1], after) == ("deleted", "Crate_01", None)
    assert client.get(f"/map/sandbox/{other['sessionId']}").json()["changes"] == []


def test_a_plan_comes_with_the_problems_that_it_would_add(client, plugin):
    plan = plugin.start("raise Bench 50", selection=(), mode="chat", editorId="sandbox")
    assert client.get(f"/map/sandbox/{plan['sessionId']}").json()["problems"] == [name_of("Bench")]


def test_details_give_the_size_the_support_and_relatives_by_label(client, owner):
    store.change_level(access.find("sandbox", owner), [replace(CRATE, parent=name_of("Bench"))])
    crate = words(client.get("/map/sandbox/actor", {"name": CRATE.name}))
    assert "Size 100 × 100 × 100 cm Rests on Floor" in crate
    assert "Parent Bench" in crate
    assert "Attached Crate_01" in words(
        client.get("/map/sandbox/actor", {"name": name_of("Bench")})
    )
    assert not words(client.get("/map/sandbox/actor", {"name": "Gone"}))


def test_a_change_table_names_a_parent_by_its_label(client, api):
    attach = {"command": "layout.attach", "params": {"actorNames": ["Crate_01"], "parent": "Bench"}}
    body = {"editorId": "sandbox", "actions": [attach]}
    session = api.post("/v1/session/propose", body).json()["decision"]["sessionId"]
    assert "Parent not set Bench" in words(client.get(f"/sessions/{session}/changes"))


def test_the_problems_follow_the_level_and_say_what_was_not_checked(client, api):
    assert "Barrel_03 floats 45 cm above Floor Show Fix" in words(
        client.get("/map/sandbox/problems")
    )
    api.put("/v1/editors/sandbox/level", {"actors": LEVEL_JSON["actors"][:8]})
    unsized = words(client.get("/map/sandbox/problems"))
    assert unsized.startswith("No problems found. 8 actors with no known size were not checked")


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ('{"actors": [{"name": "A"}], "actors": []}', "the key 'actors' twice"),
        ('{"actors": [{"name": "A", "color": "red"}]}', "must be a colour such as #FFAA00"),
    ],
)
def test_a_faulty_import_is_refused_in_plain_words(client, db, text, error):
    refused = client.put("/v1/editors/sandbox/level", text, content_type="application/json")
    assert error in refused.json()["error"]
    assert len(client.get("/map/sandbox").json()["bodies"]) == 32


def test_protections_are_sent_when_they_change_and_details_give_the_reason(client, api):
    copy = client.get("/map/sandbox").json()
    area = {"min": {"x": -100, "y": -1300}, "max": {"x": 100, "y": -1100}}
    api.post("/v1/editors/sandbox/protections", {"selector": {"area": area}, "reason": "Final"})
    locks = since(client, copy)["locks"]
    assert locks["names"] == [name_of("Statue")]
    assert locks["areas"][0]["outline"][2] == [100, -1100, 0]
    assert "locks" not in client.get("/map/sandbox", {"locks": locks["stamp"]}).json()
    assert "Protected: Final" in client.get("/map/sandbox/actor", {"name": name_of("Statue")}).text
