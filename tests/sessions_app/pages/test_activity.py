import itertools
import json
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from sessions_app.logs import log_store
from sessions_app.pages.activity import entries
from sessions_app.pages.activity.entries import Entry, latest
from sessions_app.pages.activity.figures import Figures, timeline
from sessions_app.templatetags import charts

NOON = datetime(2025, 3, 1, 12, tzinfo=UTC)
START = "/v1/session/start"


def log(prompt, kind="task", minutes_ago=0, **fields):
    moment = datetime.now(UTC) - timedelta(minutes=minutes_ago)
    line = {"timestamp": moment, "route": "/v1/task/plan", "request": {"prompt": prompt}}
    log_store().append(kind, line | fields)


def entry(minute=0, **fields):
    moment = NOON + timedelta(minutes=minute)
    return Entry.model_validate({"log": "task", "timestamp": moment} | fields)


def shown(api, **query):
    return [row.prompt for row in api.get("/activity", query).context["rows"]]


@pytest.fixture
def history():
    log("old", minutes_ago=3000, plan={"plannedBy": "rules"})
    log("Tag Barrels", "session", 30, route=START, decision={"plannedBy": "local/m"})
    log("broken", minutes_ago=20, ok=False, error="No such actor")
    log("", "session", 10, route="/v1/session/next", decision={"plannedBy": "rules"})


@pytest.mark.parametrize(
    ("query", "prompts"),
    [
        ({}, ["", "broken", "Tag Barrels", "old"]),
        ({"log": "task"}, ["broken", "old"]),
        ({"outcome": "error"}, ["broken"]),
        ({"outcome": "ok", "log": "task"}, ["old"]),
        ({"route": START}, ["Tag Barrels"]),
        ({"planner": "rules"}, ["old"]),
        ({"planner": "model"}, ["Tag Barrels"]),
        ({"q": " barrels TAG "}, ["Tag Barrels"]),
        ({"q": "such actor"}, ["broken"]),
        ({"period": "day"}, ["", "broken", "Tag Barrels"]),
    ],
)
def test_both_logs_are_merged_newest_first_and_filtered(api, history, query, prompts):
    assert shown(api, **query) == prompts


def test_a_bad_filter_is_named_and_the_others_still_apply(api, history):
    response = api.get("/activity", {"period": "ever", "outcome": "error", "page": "x"})
    assert "The Period filter is not applied" in response.text
    assert [row.prompt for row in response.context["rows"]] == ["broken"]


def test_an_empty_log_says_so(api):
    assert "Nothing is logged yet" in api.get("/activity").text


def test_paging_keeps_the_filters(api):
    for number in range(52):
        log(f"n{number}")
    assert "?log=task&amp;page=2" in api.get("/activity", {"log": "task"}).text
    assert shown(api, page=2) == ["n1", "n0"]


def test_a_row_links_to_its_session_only_if_that_is_stored(api, plugin):
    plugin.start("spawn a point light")
    log("gone", "session", decision={"sessionId": uuid4()})
    response = api.get("/activity")
    gone, stored = response.context["rows"]
    assert stored.planner == "rules"
    assert f'/{stored.session_id}">Open the session' in response.text
    assert f"<code>{gone.session_id}</code> is not stored" in response.text


def test_the_query_count_does_not_grow_with_the_rows(api, plugin):
    counts = []
    for sessions in (1, 4):
        for _ in range(sessions):
            plugin.start("spawn a point light")
        with CaptureQueriesContext(connection) as queries:
            api.get("/activity")
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_markup_in_a_line_stays_text(api):
    markup = '"><b id=x>'
    log(markup, route=markup, error=markup, plan={"summary": markup, "plannedBy": markup})
    text = api.get("/activity", {"q": markup}).text
    assert "&lt;b id=x&gt;" in text
    assert "<b id=x>" not in text


def test_a_line_of_the_original_server_counts_but_has_no_known_author(api):
    log("move up", durationMs=7, provider={"name": "local"}, plan={"summary": "Move."})
    assert api.get("/activity").context["totals"] == Figures(1, 0, 7, 7, plans=0, by_rules=0)


def test_odd_lines_are_shown_as_far_as_they_can_be_read(api, tmp_path):
    names = ("timestamp", "route", "ok", "error", "durationMs", "request", "plan", "decision")
    odd = (None, -1, 1e300, [[]], "x", "0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-14:00")
    lines = [{"other": 1}, *(dict.fromkeys(names, value) for value in odd)]
    lines += [{"plan": {"steps": v, "plannedBy": v}, "decision": {"sessionId": v}} for v in odd]
    text = "\r\n".join(["not json", "[1]", *map(json.dumps, lines), '{"torn'])
    (tmp_path / "20200101-task-log.jsonl").write_text(text, encoding="utf-8")
    log("fine", durationMs=5)
    totals = api.get("/activity").context["totals"]
    assert (totals.requests, totals.p95_ms) == (len(lines) + 1, 5)


def test_the_page_says_when_it_read_only_the_latest(api, history, monkeypatch):
    monkeypatch.setattr(entries, "MAX_ENTRIES", 3)
    assert "Only the latest 3 entries" in api.get("/activity").text
    assert "Only the latest" not in api.get("/activity", {"period": "day"}).text
    monkeypatch.setattr(entries, "MAX_ENTRIES", 4)
    assert "Only the latest" not in api.get("/activity").text


@pytest.mark.parametrize(("limit", "value", "read"), [("ENTRIES", 9, 9), ("SECONDS", 0, 1)])
def test_reading_an_endless_log_ends(monkeypatch, limit, value, read):
    class Endless:
        def newest_first(self, kind):
            return itertools.repeat({"timestamp": NOON})

    monkeypatch.setattr(entries, f"MAX_{limit}", value)
    found = latest(Endless())
    assert (len(found.entries), found.cut_at) == (read, NOON)


def test_in_a_studio_older_entries_are_said_to_be_in_the_admin(api, settings, monkeypatch):
    settings.STUDIO_MODE = True
    monkeypatch.setattr(entries, "MAX_ENTRIES", 1)
    for _ in range(2):
        log_store().append("task", {"timestamp": NOON.isoformat()})
    page = api.get("/activity").text
    assert 'href="/admin/sessions_app/logentry/"' in page
    assert "AGENT_TASK_LOG_PATH" not in page


def test_only_a_superuser_may_see_the_page(api, settings, django_user_model):
    assert 'href="/activity"' in api.get("/approvals").text
    settings.CALLER_IS_OWNER = False
    api.client.force_login(django_user_model.objects.create_user("designer"))
    assert api.get("/activity").status_code == api.get("/v1/task/logs").status_code == 403
    assert 'href="/activity"' not in api.get("/approvals").text


def test_latency_is_the_median_and_the_nearest_rank():
    figures = Figures.of([entry(durationMs=ms) for ms in range(100, 0, -1)])
    assert (figures.median_ms, figures.p95_ms) == (50.5, 95)


def test_a_session_counts_once_in_the_share_of_rules():
    decision = {"log": "session", "decision": {"plannedBy": "rules"}}
    start, approval = entry(request={"prompt": "a"}, **decision), entry(**decision)
    by_model = entry(request={"prompt": "b"}, plan={"plannedBy": "local/m"})
    assert Figures.of([start, approval, by_model]).rules_percent == 50


@pytest.mark.parametrize("minutes", [0, 31, 33, 1440, 10**5, 10**7])
def test_a_timeline_of_any_length_is_short_and_loses_nothing(minutes):
    intervals = timeline([entry(), entry(-minutes)], None, NOON).intervals
    assert len(intervals) <= 33
    assert sum(figures.requests for figures in intervals.values()) == 2


def test_marks_are_drawn_to_scale_and_quiet_time_is_a_gap():
    entries = [entry(minute, durationMs=ms) for minute, ms in ((0, 50), (1, 50), (9, 200), (9, 0))]
    figures = timeline(entries, None, NOON), Figures.of(entries)
    requests = charts.requests_chart(*figures)["chart"].series[0]
    slowest = charts.latency_chart(*figures)["chart"].series[0]
    assert [bar.height for bar in requests.bars] == [50, 50, 100]
    assert ([point.y for point in slowest.points], len(slowest.links)) == ([75, 75, 0], 1)


def test_a_share_is_never_rounded_to_all_or_none():
    assert [charts.percent(n) for n in (0, 0.1, 99.9, 100)] == ["0%", "1%", "99%", "100%"]
