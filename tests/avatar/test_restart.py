import time

import pytest

from tests.plugin import plugin_of
from tests.process import Callboard


def mood_of(server, avatar_id):
    return server.http.get(f"/v1/avatars/{avatar_id}").json()["avatar"]["mood"]


@pytest.mark.proof
def test_a_mood_and_the_work_that_waits_survive_a_crash(tmp_path):
    with Callboard(tmp_path) as server:
        server.http.post("/v1/avatars", json={"id": "guard", "name": "Guard"})
        server.http.post("/v1/avatars/guard/mood", json={"mood": "sad", "intensity": 1})
        plugin_of(server).start("delete the selected actors")
        server.restart()
        assert mood_of(server, "guard") == "sad"
        deadline = time.monotonic() + 20
        while mood_of(server, "default") != "nervous":
            assert time.monotonic() < deadline
            time.sleep(0.1)
