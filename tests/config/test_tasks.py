import subprocess
import sys

import pytest
from django.core.cache import cache

from avatar import presence
from config.celery import app
from config.runtime.tasks.workers import QuietScheduler
from tests.process import isolated_environment

HUNG_CALLS = """
import os, threading, django
django.setup()
from config.celery import app
from config.runtime.tasks.workers import start_beat, start_workers

all_running, release, ticked = threading.Barrier(51), threading.Event(), threading.Event()

@app.task(queue="plans")
def hang():
    all_running.wait()
    return release.wait()

@app.task(queue="work")
def double(n):
    return 2 * n

@app.task(name="tick", queue="tick")
def tick():
    ticked.set()

app.conf.beat_schedule = {"tick": {"task": "tick", "schedule": 0.05}}
start_workers(["plans", "work", "tick"])
start_beat()

calls = [hang.delay() for _ in range(50)]
all_running.wait(20)
ticked.clear()
print(ticked.wait(20), double.delay(21).get(20, disable_sync_subtasks=False), end=" ")
release.set()
print(sum(call.get(20, disable_sync_subtasks=False) for call in calls), flush=True)
os._exit(0)
"""


@pytest.mark.proof
def test_fifty_hung_calls_run_at_once_and_hold_up_no_other_queue(tmp_path):
    env = isolated_environment(tmp_path) | {"DJANGO_SETTINGS_MODULE": "config.settings"}
    command = [sys.executable, "-c", HUNG_CALLS]
    output = subprocess.check_output(command, env=env, cwd=tmp_path, timeout=90)
    assert output.split() == [b"True", b"42", b"50"]


def test_beat_sends_ticks_only_while_someone_watches(monkeypatch):
    beat, sent = QuietScheduler(app), []
    monkeypatch.setattr(beat, "apply_async", lambda entry, **_: sent.append(entry.name))
    cache.clear()
    beat.apply_entry(beat.schedule["tick faces"])
    beat.apply_entry(beat.schedule["sweep sessions"])
    presence.announce("default")
    beat.apply_entry(beat.schedule["tick faces"])
    cache.clear()
    assert sent == ["sweep sessions", "tick faces"]
