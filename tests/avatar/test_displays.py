import itertools
import time
from pathlib import Path

import pytest
import time_machine
from django.core.cache import cache
from django.core.exceptions import ImproperlyConfigured

from avatar import displays, service
from avatar.displays import link
from avatar.displays.lease import LIFETIME_SECONDS, Lease
from avatar.models import Display
from config.env import read_environment
from tests.display_stub import DisplayStub

URL = "ws://127.0.0.1:8765"


@pytest.fixture(autouse=True)
def _no_leases():
    cache.clear()


def configured(text):
    return read_environment({"AGENT_FACE_DISPLAYS": text}, Path("absent")).AGENT_FACE_DISPLAYS


@pytest.mark.parametrize("text", [URL, "127.0.0.1", " 127.0.0.1:8765, ", f"WS{URL[2:]}/;{URL}"])
def test_an_address_may_be_typed_in_several_ways(text):
    assert configured(text) == (URL,)


@pytest.mark.parametrize("text", ["http://127.0.0.1", "127.0.0.1:port", "ws://", "[::1"])
def test_a_bad_address_stops_the_start_with_an_example(text):
    with pytest.raises(ImproperlyConfigured, match=r"AGENT_FACE_DISPLAYS.*such as"):
        configured(text)


def test_there_is_no_display_by_default(db):
    assert displays.status() == []


def test_a_disabled_row_overrides_the_setting(db, settings):
    settings.AGENT_FACE_DISPLAYS = (URL, "ws://ada:secret@127.0.0.1:1")
    Display.objects.create(url=f"{URL}/", avatar=service.find(service.DEFAULT), enabled=False)
    assert displays.status() == [("ws://127.0.0.1:1", False)]


def test_one_process_holds_a_display_until_its_lease_runs_out():
    first, second = Lease(URL), Lease(URL)
    assert (first.acquire(), second.acquire()) == (True, False)
    with time_machine.travel(time.time() + LIFETIME_SECONDS + 1):
        assert second.acquire()
        assert not first.renew(connected=True)
        first.release()
        assert second.renew(connected=True)


def test_the_pause_between_calls_grows_to_a_limit():
    pauses = list(itertools.islice(link.pauses(), 50))
    assert pauses[0] < pauses[1] < pauses[2] < 2.1
    assert all(10 < pause <= 15 for pause in pauses[6:])


@pytest.mark.django_db(transaction=True)
def test_a_row_is_dialled_once_and_let_go_when_it_is_deleted():
    with DisplayStub() as display:
        row = Display.objects.create(url=display.url, avatar=service.create("ada", "Ada"))
        (holder,) = displays.adopt()
        assert displays.adopt() == []
        assert any(display.next_frame() and displays.status()[0].connected for _ in range(100))
        row.delete()
        holder.join(20)
        assert not holder.is_alive()
        assert len(display.callers) == 1
        assert Lease(display.url).acquire()
