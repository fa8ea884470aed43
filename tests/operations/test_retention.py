from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from config.tasks import apply_retention
from orchestration.agents import events
from orchestration.agents.models import AgentEvent
from sessions_app.logs import log_store
from tests.process import Callboard
from tests.services import wait_for

NOW = datetime(2030, 6, 15, 12, tzinfo=UTC)


@pytest.fixture(params=["files", "rows"])
def kept_after_a_pass(request, settings, owner):
    settings.STUDIO_MODE = request.param == "rows"
    for age in (400, 31, 29, 0):
        with time_machine.travel(NOW - timedelta(days=age)):
            log_store().append("task", {"age": age})
            log_store().append("session", {"age": age})
            events.emit("aged", {"age": age}, by=owner)

    def kept():
        with time_machine.travel(NOW):
            apply_retention()
        logs = [log_store().newest_first(kind) for kind in ("task", "session")]
        stored = AgentEvent.objects.values_list("data", flat=True)
        return [[entry["age"] for entry in entries] for entries in (*logs, stored)]

    return kept


def test_by_default_nothing_is_forgotten(kept_after_a_pass):
    assert kept_after_a_pass() == [[0, 29, 31, 400]] * 3


def test_entries_and_events_past_the_limit_are_forgotten(kept_after_a_pass, settings):
    settings.AGENT_LOG_RETENTION_DAYS = 30
    assert kept_after_a_pass() == [[0, 29]] * 3


@pytest.mark.proof
def test_the_running_server_deletes_old_logs_and_no_other_file(tmp_path):
    old, other = tmp_path / "20200101-task-log.jsonl", tmp_path / "20200101-own-log.jsonl"
    old.touch()
    other.touch()
    with Callboard(tmp_path, {"AGENT_LOG_RETENTION_DAYS": 7}):
        wait_for(lambda: not old.exists())
    assert other.exists()
