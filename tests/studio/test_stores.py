import pytest

from planner.models import SavedKey
from planner.providers import ProviderName, keys, redact, vault
from sessions_app.logs import log_store

KEY = "sk-a-key-that-must-stay-secret"
OPENAI = ProviderName.OPENAI


@pytest.fixture(autouse=True)
def _studio(settings, db, monkeypatch):
    settings.STUDIO_MODE = True
    monkeypatch.setattr(vault, "_FRESH_SECONDS", 0)


def test_a_key_is_kept_only_in_the_database_and_encrypted(fake_keyring, settings):
    keys.save(OPENAI, KEY)
    assert keys.read(OPENAI) == KEY
    assert KEY not in str(list(SavedKey.objects.values()))
    assert not fake_keyring.passwords
    assert not settings.AGENT_SECRETS_DIR.exists()
    keys.delete(OPENAI)
    assert not keys.exists(OPENAI)


def test_a_key_that_another_process_saved_is_redacted():
    assert redact(KEY) == KEY
    vault.DatabaseStore().write(OPENAI, KEY)
    assert redact(f"use {KEY}") == "use [redacted]"


def test_a_changed_secret_key_is_named_and_saving_again_mends_it(settings, api):
    keys.save(OPENAI, KEY)
    settings.SECRET_KEY = "another"
    assert not keys.exists(OPENAI)
    assert "SECRET_KEY has changed" in api.post("/v1/credentials/test", {"provider": "openai"}).text
    keys.save(OPENAI, KEY)
    assert (keys.read(OPENAI), keys.unreadable(OPENAI)) == (KEY, None)


def test_log_entries_come_back_whole_and_newest_first(tmp_path):
    entries = [{"z": number, "a": "nul \0 🌄"} for number in range(450)]
    for entry in entries:
        log_store().append("task", entry)
    log_store().append("session", {"other": True})
    assert list(log_store().newest_first("task")) == entries[::-1]
    assert not list(tmp_path.glob("*.jsonl"))
