from concurrent.futures import ThreadPoolExecutor
from unittest.mock import ANY

import pytest
from django.db import connection

from avatar import service
from avatar.models import Avatar
from avatar.mood import Intent, Mood, Source
from social.models import Character

FACE = "/v1/avatars/default"
DRAWN = {"look": ANY, "scene": ANY}
INTENT = {"source": "POST", "mood": "sad", "intensity": 0.6, "confidence": 0.5}


@pytest.fixture(autouse=True)
def clock(time_machine):
    time_machine.move_to(1_800_000_000, tick=False)
    return time_machine


def test_the_default_avatar_always_exists(api):
    Character.objects.all().delete()
    Avatar.objects.all().delete()
    assert api.get("/v1/avatars").json()["avatars"] == [
        {"id": "default", "name": "Assistant", "mood": "neutral", "intensity": 0} | DRAWN
    ]


def test_each_avatar_has_its_own_mood(api):
    api.post("/v1/avatars", {"id": " Guard-1 ", "name": "Gate guard"})
    assert api.post("/v1/avatars/Guard-1/mood", {"mood": " Happy"}).json() == {
        "ok": True,
        "accepted": True,
        "reason": "The face is happy.",
        "avatar": {"id": "guard-1", "name": "Gate guard", "mood": "happy", "intensity": 0.7}
        | DRAWN,
    }
    assert api.get(FACE).json()["avatar"]["mood"] == "neutral"


def test_a_taken_id_is_refused(api):
    assert api.post("/v1/avatars", {"id": "default", "name": "Other"}).status_code == 409
    assert service.find("default").name == "Assistant"


def test_a_stored_mood_decays_with_nothing_running(api, clock):
    api.post(f"{FACE}/mood", {"mood": "happy", "intensity": 1})
    clock.shift(15)
    assert api.get(FACE).json()["avatar"]["intensity"] == 0.8


@pytest.mark.parametrize(
    ("path", "body", "words"),
    [
        (f"{FACE}/mood", {"mood": "smug"}, [*Mood]),
        (f"{FACE}/mood", {"mood": "sad", "intensity": True}, ["intensity must be a number"]),
        (f"{FACE}/intents", INTENT | {"source": "web"}, [*Source]),
        (f"{FACE}/intents", {}, ["source is required"]),
        ("/v1/avatars", {"id": "a/b"}, ["id must be up to 64"]),
    ],
)
def test_bad_input_is_told_what_is_valid(api, path, body, words):
    response = api.post(path, body)
    assert response.status_code == 400
    assert all(word in response.json()["error"] for word in words)


@pytest.mark.parametrize("route", ["", "/intents", "/scene"])
def test_an_unknown_avatar_is_not_found(api, route):
    assert api.get(f"/v1/avatars/nobody{route}").status_code == 404


def test_the_trail_says_why_an_intent_was_dropped(api):
    for body in INTENT, INTENT, INTENT | {"confidence": 0.1}:
        api.post(f"{FACE}/intents", body)
    unsure, hasty, first = api.get(f"{FACE}/intents").json()["intents"]
    assert (first["accepted"], hasty["accepted"], unsure["accepted"]) == (True, False, False)
    assert "cooldown" in hasty["reason"]
    assert "confidence is under 0.2" in unsure["reason"]


def test_the_trail_keeps_only_the_latest(db, monkeypatch):
    monkeypatch.setattr(service, "KEPT_OUTCOMES", 2)
    for intensity in 0.1, 0.2, float("nan"), float("inf"):
        service.set_mood("default", Mood.SAD, intensity)
    assert [line.intensity for line in service.outcomes("default")] == [1, 0]


def test_the_scene_is_in_the_display_format(api):
    scene = api.get(f"{FACE}/scene").json()["scene"]
    assert scene["schema"] == "ai-face.v1"
    assert [shape["id"] for shape in scene["scene"][:2]] == ["background", "face_base"]


def test_of_simultaneous_intents_one_is_accepted(transactional_db):
    def push(_):
        try:
            return service.push("default", Intent(Source.POST, Mood.HAPPY, 0.8, 0.5)).accepted
        finally:
            connection.close()

    with ThreadPoolExecutor(12) as pool:
        assert sum(pool.map(push, range(12))) == 1
    assert len(service.outcomes("default")) == 12


@pytest.mark.parametrize(
    ("url", "saved"), [("ws://127.0.0.1:8765", 1), ("ws://tablet:8765", 1), ("http://[::1]", 0)]
)
def test_the_admin_takes_a_websocket_address_for_a_display(admin_client, url, saved):
    face = service.find("default")
    admin_client.post("/admin/avatar/display/add/", {"url": url, "avatar": face.id})
    assert face.displays.count() == saved
