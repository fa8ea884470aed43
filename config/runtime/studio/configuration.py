"""The Django settings that differ in studio mode. No message here quotes a URL or a key."""

from importlib.util import find_spec
from typing import Any

from django.core.exceptions import ImproperlyConfigured

from config.env import Environment

MAKE_A_KEY = 'python -c "import secrets; print(secrets.token_urlsafe(50))"'
_NEEDED = ("DATABASE_URL", "REDIS_URL", "SECRET_KEY")
_SHORTEST_KEY, _FEWEST_CHARACTERS = 32, 5
_ESCAPES = "percent-encode any @, :, /, ?, # or % in the password"


def is_studio(env: Environment) -> bool:
    """SECRET_KEY alone does not count: other programs leave that name in the environment."""
    if not (env.DATABASE_URL or env.REDIS_URL):
        return False
    if missing := [name for name in _NEEDED if not getattr(env, name)]:
        raise ImproperlyConfigured(
            f"studio mode also needs {' and '.join(missing)}; "
            "to run as one process on SQLite, unset DATABASE_URL and REDIS_URL"
        )
    return True


def secret_key(env: Environment) -> str:
    key = env.SECRET_KEY or ""
    if len(key) < _SHORTEST_KEY or len(set(key)) < _FEWEST_CHARACTERS:
        raise ImproperlyConfigured(f"SECRET_KEY is too easy to guess; make one with: {MAKE_A_KEY}")
    return key


def database(url: str, connections: int) -> dict[str, Any]:
    if not (find_spec("psycopg") and find_spec("psycopg_pool")):
        raise ImproperlyConfigured(
            "studio mode needs PostgreSQL's driver; install the `studio` extra, "
            "as in: uv sync --extra studio"
        )
    from psycopg import ProgrammingError
    from psycopg.conninfo import conninfo_to_dict

    try:
        given = conninfo_to_dict(url) if url.startswith(("postgres://", "postgresql://")) else {}
    except (ProgrammingError, UnicodeError):
        given = {}
    # An unescaped password spills into these, which errors would then quote.
    spilled = "@" in f"{given.get('host')}{given.get('dbname')}"
    if spilled or not given.get("dbname") or str(given.get("port", "")).strip("0123456789,"):
        raise ImproperlyConfigured(
            f"DATABASE_URL must read postgres://USER:PASSWORD@HOST:5432/NAME; {_ESCAPES}"
        )
    return {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": given.pop("dbname"),
        **{part.upper(): given.pop(part, "") for part in ("user", "password", "host", "port")},
        "CONN_HEALTH_CHECKS": True,
        "DISABLE_SERVER_SIDE_CURSORS": True,
        "OPTIONS": {
            "application_name": "callboard",
            "connect_timeout": 5,
            "tcp_user_timeout": 20_000,
            "keepalives_idle": 10,
            **given,
            "pool": {
                "min_size": 1,
                "max_size": connections,
                "timeout": 10,
                "reconnect_timeout": 1,  # or it backs off for minutes; see `tend_pool`
            },
        },
    }


def through_redis(url: str) -> dict[str, Any]:
    """The broker, results, cache and channel layer."""
    from redis.connection import parse_url

    try:
        parts = parse_url(url)  # type: ignore[no-untyped-call]
    except ValueError:
        parts = {}
    usable = url.startswith(("redis://", "rediss://")) and "host" in parts
    if not usable or "@" in url.split("/", 2)[2].partition("/")[2] or "#" in url:
        raise ImproperlyConfigured(f"REDIS_URL must read redis://:PASSWORD@HOST:6379/0; {_ESCAPES}")
    tls = {"ssl_cert_reqs": "required"} if url.startswith("rediss://") else None
    return {
        "CELERY_BROKER_URL": url,
        "CELERY_BROKER_USE_SSL": tls,  # kombu would otherwise accept any certificate
        "CELERY_BROKER_TRANSPORT": None,
        "CELERY_BROKER_TRANSPORT_OPTIONS": {
            "socket_timeout": 2,
            "socket_connect_timeout": 1,
            "socket_keepalive": True,
            "max_retries": 0,
        },
        "CELERY_BROKER_CONNECTION_MAX_RETRIES": None,
        "CELERY_TASK_PUBLISH_RETRY": False,
        "CELERY_RESULT_BACKEND": url,
        "CELERY_REDIS_BACKEND_USE_SSL": tls,
        "CELERY_REDIS_SOCKET_TIMEOUT": 1,
        "CELERY_REDIS_SOCKET_CONNECT_TIMEOUT": 1,
        "CELERY_RESULT_BACKEND_TRANSPORT_OPTIONS": {"retry_policy": {"max_retries": 0}},
        "CELERY_WORKER_CONSUMER": "config.runtime.studio.consumer:PatientConsumer",
        "TASK_CLASS": "config.runtime.studio.sending:StudioTask",
        "BEAT_SCHEDULER": "config.runtime.studio.beat.SharedScheduler",
        "CACHES": {"default": {"BACKEND": "config.runtime.studio.cache.SharedCache"}},
        "CHANNEL_LAYERS": {
            "default": {
                "BACKEND": "config.runtime.studio.channel_layer.SharedChannelLayer",
                "CONFIG": {"after_outage": {"pages": {"type": "changed", "topic": "resync"}}},
            }
        },
    }
