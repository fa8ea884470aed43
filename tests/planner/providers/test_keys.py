import logging
import os

import keyring
import pytest
from keyring.backends import fail, null

from planner.providers import ProviderError, ProviderName, keys, redact

KEY = "sk-stored-9f8e7d6c5b4a"


def save(api, key=KEY):
    return api.post("/v1/credentials/set", {"provider": "openai", "apiKey": key})


def sent_key(api, stub):
    api.post("/v1/credentials/test", {"provider": "openai"})
    return stub.requests[-1].headers["Authorization"].removeprefix("Bearer ")


@pytest.mark.parametrize("pasted", [KEY, f" {KEY}\r\n", f'"{KEY}"', f"\ufeff{KEY}\u200b"])
def test_a_key_goes_to_the_keyring_however_it_was_pasted(api, fake_keyring, settings, pasted):
    assert save(api, pasted).json() == {"ok": True, "provider": "openai", "configured": True}
    assert fake_keyring.passwords == {("callboard-openai", "api-key"): KEY}
    assert not settings.AGENT_SECRETS_DIR.exists()


@pytest.mark.parametrize("backend", [fail.Keyring, null.Keyring])
def test_without_a_working_keyring_it_goes_to_a_private_file(api, stub, settings, backend):
    keyring.set_keyring(backend())
    save(api)
    [file] = settings.AGENT_SECRETS_DIR.iterdir()
    assert (file.name, sent_key(api, stub)) == ("openai.txt", KEY)
    assert os.name == "nt" or file.stat().st_mode & 0o777 == 0o600


def test_an_old_key_in_the_keyring_does_not_shadow_one_too_long_for_it(api, stub, fake_keyring):
    def refuse(*_):
        raise OSError(1783, "CredWrite")

    save(api)
    fake_keyring.set_password = refuse
    save(api, "k" * 2000)
    assert sent_key(api, stub) == "k" * 2000


def test_a_key_that_cannot_be_kept_is_reported(api, settings):
    keyring.set_keyring(fail.Keyring())
    settings.AGENT_SECRETS_DIR.write_bytes(b"a file, not a folder")
    response = save(api)
    assert (response.status_code, "AGENT_SECRETS_DIR" in response.json()["error"]) == (500, True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_key_file_written_by_hand_is_read(api, stub, settings, encoding):
    settings.AGENT_SECRETS_DIR.mkdir()
    (settings.AGENT_SECRETS_DIR / "openai.txt").write_bytes(f"{KEY}\r\n".encode(encoding))
    assert sent_key(api, stub) == KEY


def test_the_environment_wins_and_the_reply_says_so(api, stub, key):
    assert "OPENAI_API_KEY" in save(api).json()["message"]
    assert sent_key(api, stub) == key


def test_deleting_empties_every_store_and_can_be_repeated(api, settings):
    save(api)
    settings.AGENT_SECRETS_DIR.mkdir()
    (settings.AGENT_SECRETS_DIR / "openai.txt").write_bytes(b"older")
    for _ in range(2):
        reply = api.post("/v1/credentials/delete", {"provider": "openai"}).json()
        assert reply == {"ok": True, "provider": "openai", "configured": False}


@pytest.mark.parametrize("bad", ["", "  ", "zq-a\r\nX: y", "zq-a b", "zq-é", "zq" * 5000, 7, None])
def test_a_key_that_no_header_could_carry_is_refused_unquoted(api, fake_keyring, bad):
    response = save(api, bad)
    assert (response.status_code, fake_keyring.passwords) == (400, {})
    assert response.json()["error"].startswith("apiKey must")
    assert b"zq" not in response.content


def test_such_a_key_in_the_environment_is_never_sent_or_quoted(stub, ask, settings):
    settings.OPENAI_API_KEY = "zq-first\nzq-second"
    with pytest.raises(ProviderError, match="correct OPENAI_API_KEY") as caught:
        ask("openai")
    assert ("zq" in str(caught.value), stub.requests) == (False, [])


@pytest.mark.parametrize("status", [400, 401, 403])
@pytest.mark.parametrize(
    "echo", ["sk-proj-A1b2C3d4E5f6G7h8Zq9X", "sk-proj-A1b2****Zq9X", "...Zq9X", "'A1b2C3d4E5'"]
)
def test_a_key_that_a_provider_echoes_goes_no_further(stub, ask, caplog, status, echo):
    caplog.set_level(logging.DEBUG)
    stub.fail(status, f"The key {echo} is wrong")
    with pytest.raises(ProviderError) as caught:
        ask("openai")
    assert not [part for part in ("A1b2", "Zq9X") if part in f"{caught.value}{caplog.text}"]


def test_redaction_knows_stored_deleted_and_environment_keys(fake_keyring, key):
    fake_keyring.set_password("callboard-local", "api-key", "from-an-earlier-run")
    keys.save(ProviderName.GEMINI, KEY)
    keys.delete(ProviderName.GEMINI)
    assert redact(f"{key} {KEY} from-an-earlier-run.") == "[redacted] [redacted] [redacted]."


def test_a_placeholder_key_does_not_garble_text(settings):
    settings.LOCAL_API_KEY = "x"
    assert redact("move 5 on x") == "move 5 on x"


def test_health_and_redaction_do_not_keep_reading_the_keyring(api, settings, fake_keyring):
    settings.AGENT_PROVIDER = "openai"
    reads = []
    fake_keyring.get_password = lambda service, _: reads.append(service)
    for _ in range(3):
        api.get("/health")
        redact("a log line")
    assert sorted(reads) == sorted(f"callboard-{name}" for name in ProviderName)
