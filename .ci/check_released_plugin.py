"""The plugin of release 0.1.0 does ordinary work with today's server.

`pytest -n0 .ci/check_released_plugin.py`. Its code comes from the git history, which a user's copy
may lack.
"""

import io
import math
import subprocess
import zipfile
from pathlib import Path

import pytest

from tests.process import Callboard
from tests.unreal_plugin.harness import WAITING, Desk, EditorProcess, eventually
from tests.unreal_plugin.relay import Relay
from tests.unreal_plugin.sample import LEVEL_JSON

CHECKOUT = Path(__file__).resolve().parent.parent
RELEASE = "9a8455e"
CRATES = ["Crate_01", "Crate_02", "Crate_03"]


@pytest.fixture(scope="module")
def relay(tmp_path_factory):
    with Callboard(tmp_path_factory.mktemp("server")) as server, Relay(server) as relay:
        relay.server = server
        yield relay


@pytest.fixture
def editor(relay, tmp_path):
    command = ["git", "archive", "--format=zip", f"{RELEASE}:unreal_plugin"]
    archive = subprocess.check_output(command, cwd=CHECKOUT)
    zipfile.ZipFile(io.BytesIO(archive)).extractall(tmp_path / "Plugins")
    relay.exchanges.clear()
    with EditorProcess(tmp_path / "Harbour.uproject", relay.url) as editor:
        yield editor


@pytest.fixture
def desk(relay, editor):
    desk = Desk.of(relay.server, editor)
    assert "scene.setActors" not in desk.info()["commands"]
    desk.unsent = ("bounds", "properties")
    return desk


def labels(editor):
    return sorted(actor["label"] for actor in editor.actors())


def assert_done(session):
    assert (session["status"], session["differences"]) == ("completed", []), session["message"]


def assert_undone(desk, editor, session):
    assert_done(session)
    assert_done(desk.undo(session))
    assert editor.actors() == LEVEL_JSON["actors"]
    desk.sees(editor)


def test_a_move_of_the_selection(editor, desk):
    editor.select("Bench")
    desk.sees(editor)
    session = desk.do("move it up 50 and turn it 90 clockwise")
    assert (editor.actor("Bench")["location"][2], editor.actor("Bench")["rotation"][1]) == (50, 90)
    assert_undone(desk, editor, session)


def test_a_ring(editor, desk):
    session = desk.do("arrange the crates in a circle with radius 400 around Statue")
    centre = editor.actor("Statue")["location"][:2]
    places = [editor.actor(label)["location"][:2] for label in CRATES]
    assert [math.dist(place, centre) for place in places] == pytest.approx([400] * 3, abs=0.01)
    assert len(set(map(tuple, places))) == 3
    assert_undone(desk, editor, session)


def test_a_spawn(editor, desk):
    session = desk.do("create 3 point lights")
    assert [actor["class"] for actor in editor.actors()[-3:]] == ["PointLight"] * 3
    assert len(editor.actors()) == len(LEVEL_JSON["actors"]) + 3
    assert_undone(desk, editor, session)


def test_a_duplicate(editor, desk):
    session = desk.do("duplicate Crate_01 3 times")
    copies = editor.actors()[len(LEVEL_JSON["actors"]) :]
    assert [copy["components"] for copy in copies] == [editor.actor("Crate_01")["components"]] * 3
    assert_undone(desk, editor, session)


def test_a_rename(editor, desk):
    session = desk.do("rename Bench to Seat")
    assert ("Seat" in labels(editor), "Bench" in labels(editor)) == (True, False)
    assert_undone(desk, editor, session)


def test_a_material_and_a_typed_undo(editor, desk):
    chat = desk.new_chat()
    assert_done(desk.do("apply M_Gold to Statue", chatId=chat))
    assert "M_Gold" in editor.actor("Statue")["components"][0]["materials"][0]
    assert_done(desk.do("undo that", chatId=chat))
    assert editor.actors() == LEVEL_JSON["actors"]


def test_a_delete(editor, desk):
    assert_done(desk.do("delete Fence_01"))
    assert editor.actors() == [a for a in LEVEL_JSON["actors"] if a["label"] != "Fence_01"]
    desk.sees(editor)


def test_a_stale_batch_goes_back_for_approval(editor, desk, relay):
    editor.freeze()
    session = desk.ask("delete Fence_01")
    desk.approve(session)
    eventually(relay.batches)
    editor.move("Fence_01", location=[1, 2, 3])
    editor.freeze(False)
    assert desk.settled(session)["status"] == WAITING
    assert "Fence_01" in labels(editor)
    assert_done(desk.finish(session))
    assert "Fence_01" not in labels(editor)
