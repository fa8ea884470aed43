"""The real process, over real websockets."""

import json
import math
import uuid

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.display_stub import DisplayStub
from tests.process import Callboard, free_port

OPENING = ["hello", "set_scene", "apply_mutations", "apply_mutations"]
MOVING = {"left_brow", "right_brow", "left_eye", "right_eye", "mouth"}


@pytest.fixture
def new_avatar(site):
    def new_avatar():
        avatar_id = f"a{uuid.uuid4().hex}"
        site.http.post("/v1/avatars", json={"id": avatar_id, "name": "Extra"}).raise_for_status()
        return avatar_id

    return new_avatar


def watch(server, path):
    return connect(f"ws://127.0.0.1:{server.port}/ws/avatars/{path}", proxy=None)


def read(viewer, count):
    return [json.loads(viewer.recv(20)) for _ in range(count)]


def set_mood(server, avatar_id, mood):
    reply = server.http.post(f"/v1/avatars/{avatar_id}/mood", json={"mood": mood, "intensity": 1})
    assert reply.json()["accepted"]


def smile(frame):
    """The depth of the mouth's curve, negative for a frown."""
    (mouth,) = [s["props"] for s in frame["payload"]["scene"]["scene"] if s["id"] == "mouth"]
    middle = math.radians(mouth["startAngle"] + mouth["sweepAngle"] / 2)
    return mouth["height"] / 2 * math.sin(middle)


def next_scene(frames):
    return next(frame for frame in frames if frame["type"] == "set_scene")


def test_a_viewer_gets_hello_the_scene_and_then_every_moving_shape(site, new_avatar):
    with watch(site, new_avatar().upper()) as viewer:
        viewer.send("anything a viewer says is ignored")
        frames = read(viewer, 4)
    assert [frame["type"] for frame in frames] == OPENING
    assert all(frame.keys() == {"schema", "type", "ts", "payload"} for frame in frames)
    assert {frame["schema"] for frame in frames} == {"ai-face.v1"}
    assert frames[-1]["payload"].keys() == {"mutations"}
    assert {change["id"] for change in frames[-1]["payload"]["mutations"]} == MOVING


def test_a_mood_set_before_any_viewer_is_shown(site, new_avatar):
    set_mood(site, avatar_id := new_avatar(), "happy")
    with watch(site, avatar_id) as viewer:
        assert smile(read(viewer, 2)[1]) > 10


def test_an_accepted_intent_sends_the_scene_again_to_that_avatars_viewers(site, new_avatar):
    with watch(site, sad := new_avatar()) as viewer, watch(site, new_avatar()) as other:
        read(viewer, 2)
        set_mood(site, sad, "sad")
        assert smile(next_scene(read(viewer, 1)[0] for _ in range(50))) < -10
        assert [frame["type"] for frame in read(other, 4)] == OPENING


def test_a_viewer_that_blinks_by_itself_is_told_when(site):
    with watch(site, "default?blinks=own") as viewer:
        assert all("blinks" in frame["payload"] for frame in read(viewer, 3)[1:])


@pytest.mark.parametrize("avatar_id", ["nobody", "n%C3%A9ant", "x" * 500])
def test_an_unknown_avatar_is_refused(site, avatar_id):
    with pytest.raises(InvalidStatus, match="403"), watch(site, avatar_id):
        pass


@pytest.mark.proof
def test_a_display_is_driven_through_its_restart_and_past_any_proxy(tmp_path):
    port, closed = free_port(), f"http://127.0.0.1:{free_port()}"
    env = {"AGENT_FACE_DISPLAYS": f"127.0.0.1:{port}", "ws_proxy": closed, "https_proxy": closed}
    with Callboard(tmp_path, env) as server:
        with DisplayStub(port) as display:
            assert [display.next_frame()["type"] for _ in OPENING] == OPENING
            set_mood(server, "default", "happy")
            assert smile(next_scene(display.next_frame() for _ in range(50))) > 10
        with DisplayStub(port) as display:
            frames = [display.next_frame() for _ in OPENING]
        assert [frame["type"] for frame in frames] == OPENING
        assert smile(frames[1]) > 10
        assert "Traceback" not in server.output
