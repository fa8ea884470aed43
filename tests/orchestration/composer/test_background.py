import subprocess
import sys
import threading

import pytest

from orchestration.composer.catalogue.tools import Tool
from orchestration.composer.search import Found, Outcome, background

TOOLS = [
    Tool("Größe", provides=["a"], cost=0.1),
    Tool("b", requires=["a"], provides=["b"], cost=0.2),
]
UNPROVEN = Found(Outcome.FEASIBLE, ("dear",), 9)


def search(seconds=60, cancelled=None):
    stop = cancelled or threading.Event()
    return background.search(TOOLS, frozenset(), frozenset("b"), seconds=seconds, cancelled=stop)


@pytest.fixture
def long(monkeypatch):
    """The try in this process ends without a proof."""
    monkeypatch.setattr(background, "cheapest", lambda *_, **__: UNPROVEN)


def on_start(monkeypatch, act):
    start, children = subprocess.Popen, []

    def started(*args, **options):
        children.append(start(*args, **options))
        act(children[-1])
        return children[-1]

    monkeypatch.setattr(subprocess, "Popen", started)
    return children


def test_a_short_search_starts_no_process(monkeypatch):
    children = on_start(monkeypatch, lambda child: None)
    assert (search().outcome, children) == ("optimal", [])


def test_a_long_search_is_finished_by_a_child_process(long):
    assert search() == Found(Outcome.OPTIMAL, ("Größe", "b"), 0.3)


def test_the_first_plan_stands_if_the_child_dies(long, monkeypatch):
    on_start(monkeypatch, lambda child: child.kill())
    assert search() == UNPROVEN


def test_the_first_plan_stands_if_no_child_can_be_started(long, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "moved"))
    assert search() == UNPROVEN


def test_the_first_plan_stands_if_no_turn_comes(long, monkeypatch):
    monkeypatch.setattr(background, "_CHILDREN", threading.Semaphore(0))
    assert search(seconds=0.01) == UNPROVEN


def test_cancelling_ends_the_child(long, monkeypatch):
    cancelled = threading.Event()
    children = on_start(monkeypatch, lambda child: cancelled.set())
    search(cancelled=cancelled)
    assert children[0].returncode
