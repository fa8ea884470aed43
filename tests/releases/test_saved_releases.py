"""Every release opens the databases of all earlier ones, whole."""

import gzip
import json

import pytest

from tests.plugin import plugin_of
from tests.process import Callboard
from tests.releases.saved import FOLDER, SECRET_KEY, ask, missing, postgres_counts, sqlite_counts
from tests.services import Postgres, Redis, Studio

RELEASES = sorted(path.parent.name for path in FOLDER.glob("*/sqlite.gz"))
each_release = pytest.mark.parametrize("release", RELEASES)
EXPIRING = {"config_idempotencykey", "editor_questions"}


def load(release, name):
    data = gzip.decompress((FOLDER / release / f"{name}.gz").read_bytes())
    return data, json.loads((FOLDER / release / f"{name}.json").read_text("utf-8"))


def shrunk(saved, counts):
    kept = {table: rows for table, rows in saved["rows"].items() if table not in EXPIRING}
    return [table for table, rows in kept.items() if counts.get(table, 0) < rows]


def reads_back_and_goes_on(server, saved):
    server.http.headers["Authorization"] = f"Bearer {saved['token']}"
    answers = {question: ask(server.http, question) for question in saved["answers"]}
    assert list(missing(saved["answers"], answers)) == []

    decisions = (answer["decision"] for question, answer in answers.items() if question[0] != "/")
    waiting = [each for each in decisions if each["status"] == "awaiting_approval"]
    plugin = plugin_of(server)
    assert {plugin.approve(each)["status"] for each in waiting} == {"ready_to_execute"}
    assert plugin.plan("move up 50", chatId=plugin.new_chat())["actions"]


def test_every_release_has_been_saved():
    assert {"0.1.0", "0.2.0"} <= set(RELEASES)


def test_a_changed_or_absent_value_is_noticed_and_an_added_one_is_not():
    saved = {"chats": [{"title": "Fog"}]}
    assert not list(missing(saved, {"chats": [{"title": "Fog", "pinned": False}]}))
    for now in ({}, {"chats": []}, {"chats": [{}]}, {"chats": [{"title": "Mist"}]}):
        assert list(missing(saved, now))


@each_release
def test_a_saved_sqlite_database_opens_whole(release, tmp_path):
    data, saved = load(release, "sqlite")
    (tmp_path / "agent.db").write_bytes(data)
    with Callboard(tmp_path) as server:
        assert shrunk(saved, sqlite_counts(tmp_path / "agent.db")) == []
        reads_back_and_goes_on(server, saved)


@pytest.mark.proof
@each_release
def test_a_saved_postgresql_database_opens_whole(release, tmp_path):
    sql, saved = load(release, "postgres")
    settings = {"SECRET_KEY": SECRET_KEY}
    with Postgres(tmp_path / "postgres") as postgres, Redis(tmp_path / "redis") as redis:
        postgres.query(sql)
        web_only = {"webs": 1, "workers": 0, "beats": 0}
        with Studio(tmp_path, postgres.url, redis.url, env=settings, **web_only) as studio:
            assert shrunk(saved, postgres_counts(postgres)) == []
            reads_back_and_goes_on(studio.webs[0], saved)
