"""A player's state, and a character as a file."""

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from avatar.models import Avatar
from social.models import Phrase, Relationship
from tests.social.talking import BATTLE, Game, outcome

PLAYER = "/v1/characters/mira/players/eu/ada"
ENTRY = {"id": "a", "examples": ["go"], "answer": "grant"}


def test_a_loaded_game_goes_on_from_where_it_was_saved(api):
    mira = Game(api, user="eu/ada")
    for text in BATTLE[:2]:
        mira.say(text)
    saved = api.get(PLAYER).json()
    mira.event("help")
    with time_machine.travel(timezone.now() + timedelta(days=30)):
        assert api.put(PLAYER, saved).status_code == 200
        assert (mira.score(), outcome(mira.say(BATTLE[2]))) == (-3, "ignore")
        api.delete(PLAYER)
        assert (mira.score(), outcome(mira.say(BATTLE[2]))) == (0, 1)


def test_a_bad_save_changes_nothing(api):
    mira = Game(api, user="eu/ada")
    mira.event("help")
    assert "score" in api.put(PLAYER, {"state": {"score": 101}}).json()["error"]
    assert mira.score() == 15


def test_an_export_imports_whole_and_a_deletion_leaves_nothing(api):
    Phrase.objects.create(character_id="hale", situation="greeting", text="Halt.")
    file = api.get("/v1/characters/hale/export").json()
    for _ in ("created", "replaced"):
        assert api.post("/v1/characters/twin/import", file).status_code == 200
        twin = api.get("/v1/characters/twin/export").json()["character"]
        assert twin == file["character"] | {"id": "twin"}
    assert Game(api, "twin").say("Hello")["decision"]["args"]["message"] == "Halt."
    assert api.delete("/v1/characters/twin").status_code == 200
    assert not Avatar.objects.filter(id="twin")
    assert not Relationship.objects.exists()
    assert api.delete("/v1/characters/default").status_code == 400


def test_a_rename_reaches_the_face(api):
    api.patch("/v1/characters/mira", {"name": "Mirabel"})
    assert api.get("/v1/avatars/mira").json()["avatar"]["name"] == "Mirabel"


@pytest.mark.parametrize(
    ("requests", "cause"),
    [
        ([ENTRY, ENTRY | {"id": "A"}], "have the id a"),
        ([ENTRY | {"id": "war"}], "have the id war"),
        ([ENTRY | {"examples": []}], "examples"),
        ([ENTRY | {"unless": [{}]}], "needs minScore"),
    ],
)
def test_bad_lists_are_refused(api, requests, cause):
    assert cause in api.patch("/v1/characters/mira", {"requests": requests}).json()["error"]
    assert Game(api).say(BATTLE[0])["matched"] == "fight"
