"""What the server asks the plugin, and what the two do when either has lost track."""

import sqlite3
from contextlib import closing

import pytest

from tests.process import Callboard
from tests.unreal_plugin.harness import WAITING, Desk, EditorProcess, eventually
from tests.unreal_plugin.layout_cases import at, layout
from tests.unreal_plugin.sample import HILL

DEAD_TREE = "/Game/Harbour/Meshes/SM_Tree_Dead.SM_Tree_Dead"
SCREENSHOT = """
from django.contrib.auth.models import User
from sessions_app.delivery import viewport
for _ in range(2):
    try:
        print(viewport.screenshot({!r}, by=User.objects.get(), width=64, height=32, seconds=4)[:24])
    except viewport.NoAnswer as reason:
        print(reason)
"""


def height(desk, session):
    action = desk.resume(session)["nextAction"]
    (new,) = action["params"].get("actors") or [action["params"]]
    return new["location"]["z" if isinstance(new["location"], dict) else 2]


@pytest.mark.proof
def test_ground_and_meshes_are_measured_on_demand_and_again_after_sculpting(editor, desk):
    editor.sculpt(HILL | {"heights": [[100, 100], [100, 100]]})
    eventually(lambda: desk.level().get("ground"))
    assert DEAD_TREE not in editor.loaded_assets()
    session = desk.propose(layout("add", meshPath=DEAD_TREE, at=at(4000, 500), height=560))
    assert height(desk, session) == 100
    assert len(desk.level()["ground"]) == 2  # the landscape, and one square of it

    editor.sculpt(HILL | {"heights": [[250, 250], [250, 250]]})
    eventually(lambda: desk.level()["ground"][1]["heights"][0][0] == 250)
    assert desk.finish(session)["status"] == "completed"
    tree = editor.actors()[-1]
    assert (tree["location"][2], tree["scale"][2]) == (250, 2)

    editor.play()
    far = {"editorId": desk.editor_id, "actions": [layout("stand", "Bench", at=at(5900, 1900))]}
    assert "Play in Editor" in desk.post("/v1/session/propose", far).json()["error"]


def test_the_preview_says_what_unreal_will_refuse(editor, desk):
    session = desk.propose(layout("attach", "Bench", parent="BP_Door"))
    assert "Unreal refuses this: Bench is Static" in " ".join(session["steps"])
    assert "Make Bench Movable" in desk.finish(session)["message"]


def test_a_batch_waits_for_the_end_of_a_drag(editor, desk, relay):
    editor.drag("Table", location=[1, 2, 3])
    session = desk.ask("move Bench up 50")
    eventually(relay.batches)
    frame = editor.frames()
    eventually(lambda: editor.frames() > frame + 5)
    assert editor.actor("Bench")["location"][2] == 0
    editor.let_go()
    assert desk.settled(session)["status"] == "completed"
    assert [title[:4] for title in editor.undo_titles()] == ["Drag", "Call"]


@pytest.mark.proof
@pytest.mark.parametrize(
    ("draws", "said"), [(True, r"IHDR\x00\x00\x00@\x00\x00\x00 "), (False, "Use Less CPU")]
)
def test_another_process_gets_a_screenshot_or_the_reason(site, editor, desk, draws, said):
    editor.configure(draws=draws)
    asked = site.run("manage", "shell", "-c", SCREENSHOT.format(desk.editor_id))
    assert asked.stdout.count(said) == 2, asked.stdout + asked.stderr


@pytest.mark.proof
def test_after_a_backup_is_restored_the_level_is_sent_again_and_nothing_runs_twice(
    new_project, tmp_path
):
    with Callboard(tmp_path) as server, EditorProcess(new_project(), server.url) as editor:
        desk, count = Desk.of(server, editor), len(editor.actors())
        (database,) = tmp_path.rglob("agent.db")
        session = desk.propose(layout("add", actorClass="PointLight", at=at(0, 0, z=9)))
        with (
            closing(sqlite3.connect(database)) as live,
            closing(sqlite3.connect(":memory:")) as old,
        ):
            live.backup(old)
            assert desk.finish(session)["status"] == "completed"
            desk.sees(editor)
            server.kill()
            old.backup(live)
        server.start()
        desk.sees(editor)
        # Its label is taken now, so the plan may be worked out again, and wait once more.
        for _ in range(2):
            if (asked := desk.settled(session))["nextActionState"] == "pending":
                desk.approve(asked, 0)
        asked = desk.settled(session)
        assert (asked["status"], asked["nextActionState"]) == (WAITING, "unknown"), asked["message"]
        assert len(editor.actors()) == count + 1
