"""`callboard web`, `worker` and `beat`. Each migrates if need be, so any may start first."""

import signal
import time
from collections.abc import Sequence
from importlib.metadata import version
from typing import NoReturn

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from config.runtime import lifetime, serve
from config.runtime.studio.link import link


def run_web() -> NoReturn:
    _require_studio("web")
    serve.listen(after=link().answers)  # a wrong REDIS_URL is reported at the start


def run_worker(asked_for: Sequence[str]) -> NoReturn:
    _require_studio("worker")
    names = _queues(asked_for)
    _prepare()
    from config.runtime.tasks.workers import start_workers

    start_workers(names)
    _run_until_stopped(f"is working on {', '.join(names)}")


def run_beat() -> NoReturn:
    _require_studio("beat")
    _prepare()
    from config.runtime.tasks.workers import start_beat

    start_beat()
    _run_until_stopped("is scheduling tasks")


def _require_studio(command: str) -> None:
    if not settings.STUDIO_MODE:
        raise ImproperlyConfigured(
            f"`callboard {command}` needs DATABASE_URL, REDIS_URL and SECRET_KEY; "
            "without them, run `callboard` alone, which does everything in one process"
        )


def _queues(asked_for: Sequence[str]) -> list[str]:
    known = list(settings.QUEUE_THREADS)
    names = list(dict.fromkeys(" ".join(asked_for).lower().replace(",", " ").split()))
    for name in names:
        if name not in known:
            raise ImproperlyConfigured(f"there is no queue {name}; choose from {', '.join(known)}")
    return names or known


def _prepare() -> None:
    lifetime.begin()
    django.setup()
    from config.runtime.database import migrate_if_needed

    migrate_if_needed()


def _run_until_stopped(doing: str) -> NoReturn:
    lifetime.settle()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: lifetime.end(0))
    print(
        f"Callboard {version('callboard')} {doing}\n"
        f"  Data      {serve.describe_data()}\n"
        "Press Ctrl-C to stop.",
        flush=True,
    )
    while True:
        time.sleep(3600)  # on Windows, Ctrl-C interrupts a sleep but not a wait on a lock
