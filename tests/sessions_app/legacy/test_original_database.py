import sqlite3
import sys
from contextlib import closing
from uuid import UUID

import pytest
from django.apps import apps
from django.db import connection

from sessions_app.chats import service
from sessions_app.chats.models import Chat, Entry
from sessions_app.legacy import import_rows, set_aside
from tests.process import Callboard

CHAT, SHELVED = (str(UUID(int=n)) for n in (1, 2))
IDS = [str(UUID(int=n)) for n in (9, 7, 8)]
T1, T2, T3 = (f"2026-02-10T09:00:0{n}.120Z" for n in (1, 2, 3))
ORIGINAL = f"""
    CREATE TABLE chats (id TEXT PRIMARY KEY, title TEXT NOT NULL, title_auto INTEGER NOT NULL,
        archived INTEGER NOT NULL, created_at TEXT, updated_at TEXT, last_activity_at TEXT);
    CREATE TABLE chat_details (id TEXT PRIMARY KEY, chat_id TEXT NOT NULL, kind TEXT NOT NULL,
        route TEXT NOT NULL, summary TEXT NOT NULL, payload_json TEXT, created_at TEXT NOT NULL,
        FOREIGN KEY(chat_id) REFERENCES chats(id) ON DELETE CASCADE);
    CREATE TABLE preferred_models (provider TEXT NOT NULL, model TEXT NOT NULL,
        created_at TEXT NOT NULL, PRIMARY KEY(provider, model));
    CREATE INDEX idx_chat_details_chat_created ON chat_details(chat_id, created_at DESC);
    CREATE INDEX idx_chats_last_activity ON chats(last_activity_at DESC);
    INSERT INTO chats VALUES ('{CHAT}', 'New chat', 1, 0, '{T1}', '{T2}', '{T2}'),
        ('{SHELVED}', 'Свет 🌄', 0, 1, '{T1}', '{T3}', '{T2}');
    INSERT INTO chat_details VALUES
        ('{IDS[0]}', '{CHAT}', 'asked', '/v1/task/plan', 'up', '{{"mode":"chat"}}', '{T2}'),
        ('{IDS[1]}', '{CHAT}', 'done', '/v1/task/plan', 'Moved.', NULL, '{T2}'),
        ('{IDS[2]}', '{CHAT}', 'done', '/v1/task/apply', 'Done.', '{{}}', '{T2}');
    INSERT INTO preferred_models VALUES ('openai', 'z', '{T1}'), ('local', 'a', '{T1}');
"""
SECOND_VERSION = """
    ALTER TABLE chat_details ADD provider TEXT DEFAULT 'local';
    ALTER TABLE chat_details ADD model TEXT DEFAULT 'a';
    ALTER TABLE chat_details ADD chat_type TEXT DEFAULT 'agent';
"""
ORPHAN = "INSERT INTO chat_details VALUES ('e', 'gone', 'done', '/', 'lost', NULL, 'some day');"
# Dies as kill -9 would, with no rollback or clean-up, just before a statement that starts so.
DIE_AT = """
import os, sqlite3, sys
from django.core.management import execute_from_command_line
def connect(*args, real=sqlite3.connect, **options):
    database = real(*args, **options)
    database.set_trace_callback(lambda sql: sql.startswith(sys.argv[1]) and os._exit(9))
    return database
sqlite3.connect = sqlite3.dbapi2.connect = connect
execute_from_command_line(["manage", "migrate", "--skip-checks", "--settings=config.settings"])
"""


def run(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def dump(path):
    with closing(sqlite3.connect(path)) as database:
        return list(database.iterdump())


@pytest.fixture
def original(tmp_path):
    run(tmp_path / "agent.db", ORIGINAL)
    return tmp_path / "agent.db"


@pytest.fixture
def move_in(original, sqlite_db):
    """Sets the tables aside, then imports them into the test's own database."""

    def move(changes=""):
        run(original, changes)
        set_aside(original)
        with closing(sqlite3.connect(original)) as old, connection.cursor() as new:
            old.text_factory = bytes
            for name, create in old.execute("SELECT name, sql FROM sqlite_master").fetchall():
                new.execute(create.decode())
                for row in old.execute(f"SELECT * FROM {name.decode()}"):
                    marks = ", ".join(["%s"] * len(row))
                    new.execute(f"INSERT INTO {name.decode()} VALUES ({marks})", row)
        import_rows(apps, connection)

    return move


def test_chats_entries_and_preferences_arrive_intact(move_in, api):
    move_in()
    assert api.get(f"/v1/chats/{SHELVED}").json()["chat"] == {
        "id": SHELVED,
        "title": "Свет 🌄",
        "archived": True,
        "createdAt": T1,
        "updatedAt": T3,
        "lastActivityAt": T2,
    }
    assert [chat.title_auto for chat in Chat.objects.all()] == [True, False]
    entries = api.get(f"/v1/chats/{CHAT}/details").json()["details"]
    assert [(e["id"], e["createdAt"]) for e in entries] == [(uuid, T2) for uuid in IDS]
    assert [entry.get("payload") for entry in entries] == [{"mode": "chat"}, None, {}]
    assert [m["model"] for m in api.get("/v1/models").json()["preferredModels"]] == ["z", "a"]


def test_a_second_version_chat_carries_on_with_its_model(move_in):
    move_in(SECOND_VERSION)
    service.record_reply(Chat.objects.get(pk=CHAT), route="/", summary="Hi.", text="Hi.")
    runs = Entry.objects.values_list("provider", "model", "chat_type")
    assert list(runs) == [("local", "a", "agent")] * 4


def test_the_owner_is_created_as_a_superuser_without_a_password(move_in, django_user_model):
    django_user_model.objects.update(username="someone else")
    move_in()
    owner = Chat.objects.first().owner
    assert (owner.username, owner.is_superuser) == ("owner", True)
    assert not owner.has_usable_password()


@pytest.mark.parametrize(
    ("text", "served"),
    [
        ('{"cut":', None),
        ("[1]", None),
        ('{"n":NaN}', None),
        ('{"n":1e999}', None),
        ('{"t":"🌄\\ud83d"}', {"t": "🌄\ufffd"}),
    ],
)
def test_a_damaged_payload_is_kept_and_the_chat_still_opens(move_in, api, text, served):
    move_in(f"UPDATE chat_details SET payload_json = '{text}'")
    assert api.get(f"/v1/chats/{CHAT}/details").json()["details"][0].get("payload") == served
    assert Entry.objects.first().damaged_payload == text


def test_bad_bytes_ids_and_times_and_a_missing_chat_or_table_lose_no_entry(move_in):
    move_in(f"UPDATE chats SET title = CAST(x'41ff' AS TEXT); {ORPHAN} DROP TABLE preferred_models")
    assert Chat.objects.get(pk=CHAT).title == "A\ufffd"
    assert Entry.objects.get(summary="lost").chat.title == "Recovered chat"


def test_the_backup_holds_rows_that_were_still_in_the_wal_file(original):
    with closing(sqlite3.connect(original)) as running:
        running.executescript("PRAGMA journal_mode = WAL; UPDATE chats SET title = 'unflushed'")
        before = dump(original)
        assert dump(set_aside(original)) == before


def test_an_earlier_backup_is_never_overwritten(original):
    earlier = original.with_name("agent.db.backup-1")
    earlier.write_bytes(b"earlier")
    assert set_aside(original).name == "agent.db.backup-2"
    assert set_aside(original) is None
    assert earlier.read_bytes() == b"earlier"


def test_nothing_moves_if_the_backup_fails(original):
    before = dump(original)
    original.with_name("agent.db.backup-partial").mkdir()
    with pytest.raises(OSError, match="backup-partial"):
        set_aside(original)
    assert dump(original) == before


@pytest.mark.proof
def test_a_migration_killed_in_each_step_resumes_and_imports_once(original):
    run(original, ORPHAN)
    before = dump(original)
    migrate = Callboard(original.parent, command=[sys.executable, "-c", DIE_AT]).run
    assert migrate("DROP TABLE chats").returncode == 9
    assert dump(original) == before
    killed = migrate("DROP TABLE IF EXISTS original_chats")
    assert killed.returncode == 9
    assert "agent.db.backup-2" in killed.stderr
    assert "Imported 3 chats, 4 entries and 2 preferred models" in migrate("never").stderr
    assert set_aside(original) is None
    assert sum(line.startswith('INSERT INTO "chat_details"') for line in dump(original)) == 4
    assert [dump(backup) for backup in original.parent.glob("*.backup-*")] == [before] * 2
