import asyncio
import json
import time
from types import SimpleNamespace

import pytest
import time_machine
from channels.layers import InMemoryChannelLayer
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext

from avatar import face, frames, presence, relay, service, ticking


@pytest.fixture(autouse=True)
def _nobody_watching():
    cache.clear()
    yield
    cache.clear()


@pytest.fixture
def sent(db, monkeypatch):
    """The groups that ticks went to. Sending to the avatar `broken` fails."""
    groups = []

    async def group_send(group, message):
        if group == ticking.group_of("broken"):
            raise RuntimeError
        groups.append(group)

    layer = SimpleNamespace(group_send=group_send)
    monkeypatch.setattr(ticking, "get_channel_layer", lambda: layer)
    return groups


def watched(*avatar_ids):
    for avatar_id in avatar_ids:
        service.create(avatar_id, avatar_id)
        presence.announce(avatar_id)


def test_a_tick_makes_no_query_once_the_last_viewer_has_gone(sent, django_assert_num_queries):
    watched("ada")
    with time_machine.travel(time.time() + 10), django_assert_num_queries(0):
        ticking.Ticker().tick()
    assert sent == []


def test_a_tick_draws_only_watched_avatars_and_writes_nothing(sent):
    watched("ada")
    service.create("unseen", "Unseen")
    with CaptureQueriesContext(connection) as queries:
        ticking.Ticker().tick()
    assert sent == [ticking.group_of("ada")]
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


def test_ticks_that_queued_behind_a_stall_send_one_frame(sent, monkeypatch):
    watched("ada")
    monkeypatch.setattr(ticking, "time", SimpleNamespace(monotonic=lambda: 5.0))
    ticker = ticking.Ticker()
    for _ in range(25):
        ticker.tick()
    assert len(sent) == 1


def test_one_avatars_error_stops_no_other_and_is_logged_once(sent, monkeypatch, caplog):
    watched("ada", "broken", "cy")
    monkeypatch.setattr(ticking, "SHORTEST_GAP_SECONDS", 0)
    ticker = ticking.Ticker()
    ticker.tick()
    ticker.tick()
    assert sorted(sent) == [ticking.group_of(name) for name in ("ada", "ada", "cy", "cy")]
    assert len(caplog.records) == 1


def test_a_viewer_that_falls_behind_keeps_only_the_latest_and_delays_nobody(monkeypatch):
    layer, group = InMemoryChannelLayer(), ticking.group_of("ada")
    monkeypatch.setattr(relay, "get_channel_layer", lambda: layer)

    async def watch():
        with relay.subscribe("ada") as slow, relay.subscribe("ada") as quick:
            while group not in layer.groups:
                await asyncio.sleep(0)
            for at in range(200, 2001, 200):
                await layer.group_send(group, {"moment": {"at": at}})
                await layer.group_send(group, {"moment": {"at": at + 1}})  # another worker's
                assert await quick.get() == {"at": at}
            assert (slow.get_nowait(), slow.qsize()) == ({"at": 2000}, 0)

    asyncio.run(asyncio.wait_for(watch(), 10))
    assert layer.groups == {}


def test_in_a_blink_only_a_viewer_that_blinks_by_itself_gets_open_eyes(db):
    state = service.find(service.DEFAULT).state
    start = face.blinks(100_000, 110_000, "ada")[0]

    def payload(now, own):
        return json.loads(frames.draw("ada", state, now, own_blinks=own)["mutations"])["payload"]

    def eye(own):
        shapes = {m["id"]: m["shape"] for m in payload(start + 70, own)["mutations"]}
        return min(shapes["left_eye"]["props"].values())

    assert eye(own=True) > 2 * eye(own=False)
    assert payload(start - 300, own=True)["blinks"] == [300]
