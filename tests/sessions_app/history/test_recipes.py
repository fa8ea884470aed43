import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from sessions_app.chats.models import Chat
from sessions_app.gate import recipes
from tests.sessions_app.gate.people import Assistant, Page, action
from tests.sessions_app.history.desk import do, lift


def save(sandbox, *prompts, name="Lootify"):
    ids = [do(sandbox, prompt)["sessionId"] for prompt in prompts]
    return sandbox.ok("/v1/recipes", {"name": name, "sessionIds": ids[::-1]})["recipe"]


def run(sandbox, *names):
    decision = sandbox.ok("/v1/recipes/lootify/run", {"actorNames": names})["decision"]
    assert sandbox.finish(decision)["status"] == "completed"


def test_a_recipe_runs_on_other_actors_as_one_plan(sandbox):
    save(sandbox, "tag Crate_01 Loot", "move Crate_01 up 50", "put Crate_01 2 m above Table")
    crate = sandbox.actor("Crate_01")
    run(sandbox, "Barrel_01")
    barrel = sandbox.actor("Barrel_01")
    assert ("Loot" in barrel["tags"], barrel["location"]) == (True, crate["location"])
    assert sandbox.actor("Crate_01") == crate


def test_what_a_recipe_makes_is_made_and_edited_for_each_target(sandbox):
    agent = Assistant()
    light = action("scene.spawnActor", actorClass="PointLight", label="Glow")
    above = action("layout.placeAt", "new:1", anchor="Bench", x=0, y=0, z=200)
    first = sandbox.finish(agent.propose(light, above))
    second = sandbox.finish(agent.propose(action("scene.addActorTag", "Glow", tag="Lit")))
    agent.ok("save_recipe", name="Lootify", sessionIds=[first["sessionId"], second["sessionId"]])
    report = agent.ok("run_recipe", name="Lootify", actorNames=["Table", "Statue"])
    sandbox.finish(report["decision"])
    lit = [actor["location"] for actor in sandbox.level()["actors"] if "Lit" in actor["tags"]]
    places = (sandbox.actor(label)["location"] for label in ("Bench", "Table", "Statue"))
    assert lit == [[x, y, z + 200] for x, y, z in places]


def test_a_chats_last_edits_pass_over_questions_and_what_was_undone(sandbox, owner):
    chat = sandbox.new_chat()
    do(sandbox, "tag Bench Old", "tag Bench Loot", "move Bench up 5", chatId=chat)
    do(sandbox, "tag Bench Wet", "undo", chatId=chat)
    sandbox.ask("where is Bench?", chatId=chat)
    recipe = recipes.save_last("Lootify", 2, Chat.objects.get(pk=chat), by=owner)
    assert recipe.description == "tag Bench Loot; move Bench up 5"


def test_a_recipe_is_exported_renamed_deleted_and_imported(api, sandbox):
    recipe = save(sandbox, "move Bench up 50")
    path = f"/v1/recipes/{recipe['id']}"
    exported, file = api.get(path).json(), api.get(f"/history/recipes/{recipe['id']}/export")
    assert exported["commands"][0]["params"]["actorNames"] == ["$target"]
    assert "already have" in api.post("/v1/recipes", exported).json()["error"]
    api.patch(path, {"name": "Raise"})
    assert "Did you mean Raise?" in api.get("/v1/recipes/rais").json()["error"]
    upload = SimpleUploadedFile("saved.json", file.text.encode("utf-16"))
    assert Page().client.post("/history/recipes/import", {"file": upload})["HX-Redirect"]
    assert api.delete(path).json()["deleted"] == "Raise"
    assert [each["name"] for each in Assistant().ok("list_recipes")["recipes"]] == ["Lootify"]
    assert api.get("/v1/recipes/Lootify").json() == exported == {"ok": True} | json.loads(file.text)


@pytest.mark.parametrize(
    ("commands", "error"),
    [
        ([], "must not be empty"),
        ([lift("$target")] * 201, "at most 200"),
        ([action("scene.explode")], "is not a command"),
        ([action("internal.revert", before=[], after=[])], "cannot be part of a recipe"),
    ],
)
def test_a_bad_recipe_file_is_refused(api, commands, error):
    assert error in api.post("/v1/recipes", {"name": "Bad", "commands": commands}).json()["error"]


def test_a_recipe_needs_its_targets(sandbox):
    save(sandbox, "move Bench up 50")
    for names, error in (([], "Name the actors"), (["Dragon"], "no actor called Dragon")):
        refused = sandbox.post("/v1/recipes/Lootify/run", {"actorNames": names})
        assert error in refused.json()["error"]
