import pytest
from django.core.exceptions import ImproperlyConfigured

from config.env import Environment
from config.runtime.studio import configuration
from tests.process import Callboard, free_port

KEY = "k3y-of-fifty-characters-0123456789-abcdefghijklmnop"


def test_a_stray_secret_key_alone_changes_nothing():
    assert not configuration.is_studio(Environment(SECRET_KEY="x"))


@pytest.mark.parametrize(
    ("given", "missing"),
    [
        (["DATABASE_URL"], "REDIS_URL and SECRET_KEY"),
        (["REDIS_URL", "SECRET_KEY"], "DATABASE_URL"),
        (["DATABASE_URL", "REDIS_URL"], "SECRET_KEY"),
    ],
)
def test_a_partial_set_names_what_is_missing(given, missing):
    with pytest.raises(ImproperlyConfigured, match=f"also needs {missing};"):
        configuration.is_studio(Environment(**dict.fromkeys(given, "x")))


@pytest.mark.parametrize("key", ["changeme", "ab" * 40])
def test_a_weak_key_is_refused(key):
    with pytest.raises(ImproperlyConfigured, match="SECRET_KEY is too easy to guess"):
        configuration.secret_key(Environment(SECRET_KEY=key))


def test_a_database_url_may_carry_escapes_and_options():
    found = configuration.database("postgresql://ada:p%40ss@[::1]:6000/sets?sslmode=require", 5)
    parts = [found[part] for part in ("USER", "PASSWORD", "HOST", "PORT", "NAME")]
    assert parts == ["ada", "p@ss", "::1", "6000", "sets"]
    assert found["OPTIONS"]["sslmode"] == "require"


@pytest.mark.parametrize(
    "url",
    [
        "mysql://ada:hunter2@127.0.0.1/sets",
        "postgres://ada:hunter2@127.0.0.1",
        "postgres://ada:x@hunter2@127.0.0.1/sets",
        "postgres://ada:x/hunter2@127.0.0.1/sets",
        "postgres://ada:%hunter2@127.0.0.1/sets",
    ],
)
def test_a_malformed_database_url_is_refused_without_being_quoted(url):
    with pytest.raises(ImproperlyConfigured, match=r"^DATABASE_URL must read") as refusal:
        configuration.database(url, 5)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    "url", ["127.0.0.1:6379", "redis://", "redis://:hunter2/x@127.0.0.1", "redis://:1#hunter2@x"]
)
def test_a_malformed_redis_url_is_refused_without_being_quoted(url):
    with pytest.raises(ImproperlyConfigured, match=r"^REDIS_URL must read") as refusal:
        configuration.through_redis(url)
    assert "hunter2" not in str(refusal.value)


def test_a_missing_driver_names_the_extra(monkeypatch):
    monkeypatch.setattr(configuration, "find_spec", lambda _: None)
    with pytest.raises(ImproperlyConfigured, match="--extra studio"):
        configuration.database("postgres://127.0.0.1/sets", 5)


@pytest.mark.proof
@pytest.mark.parametrize(
    ("arguments", "studio", "cause"),
    [
        (["web"], False, "needs DATABASE_URL, REDIS_URL and SECRET_KEY"),
        (["worker", "--queue", "ticks"], True, "no queue ticks; choose from plans, runs"),
        (["beat"], True, "check DATABASE_URL"),
        ([], True, "check DATABASE_URL"),
    ],
)
def test_a_process_that_cannot_start_says_why_in_one_line(tmp_path, arguments, studio, cause):
    env = {
        "DATABASE_URL": f"postgres://ada:hunter2@127.0.0.1:{free_port()}/sets",
        "REDIS_URL": f"redis://:hunter2@127.0.0.1:{free_port()}",
        "SECRET_KEY": KEY,
    }
    done = Callboard(tmp_path, env if studio else {}).run(*arguments)
    # Redis is away too, which a process may have noticed in a line of its own.
    (line,) = (line for line in done.stderr.splitlines() if "check REDIS_URL" not in line)
    assert (done.returncode, cause in line, "hunter2" in done.stderr) == (1, True, False)
