"""`callboard serve`: everything in one process."""

import gc
import logging
import os
import signal
import socket
import sys
from importlib.metadata import version
from typing import NoReturn

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import connection


def run() -> NoReturn:
    signal.signal(signal.SIGINT, lambda *_: _exit(130))  # until the server takes the signals over
    gc.disable()  # start-up makes much and frees little
    host, port = settings.AGENT_HOST, settings.AGENT_PORT
    # Before migrating: whoever holds the port may be an older server on the same database.
    _check_port(host, port)
    django.setup()

    from config.asgi import application
    from config.runtime.database import migrate_if_needed
    from config.runtime.http import HttpServer
    from config.runtime.workers import start_workers

    migrate_if_needed()
    start_workers()
    banner = _banner(host, port)
    connection.close()
    gc.freeze()  # full collections would otherwise pause every request to walk Django itself
    gc.set_threshold(10_000)  # at 700, each tick to many viewers brings a full collection nearer
    gc.enable()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # the only one Twisted replaces
    try:
        HttpServer(application, host, port, ready=lambda: print(banner, flush=True)).run()
    except OSError as error:
        print(f"callboard: {_cannot_listen(host, port, error)}", file=sys.stderr)
        _exit(1)
    _exit(0)


def _check_port(host: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        address = socket.getaddrinfo(host, port, family)[0][4]
        socket.create_server(address, family=family).close()
    except (OSError, UnicodeError) as error:
        raise ImproperlyConfigured(_cannot_listen(host, port, error)) from None


def _cannot_listen(host: str, port: int, error: Exception) -> str:
    cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
    return (
        f"cannot listen on {host} port {port} ({cause}); "
        "stop the program that uses it, or choose another address with --port or --host"
    )


def _banner(host: str, port: int) -> str:
    from planner.providers import describe_state

    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    access = (
        "this machine only, with no login"
        if settings.CALLER_IS_OWNER
        else "accounts only; see `callboard manage createsuperuser` and `create_token`"
    )
    return (
        f"Callboard {version('callboard')} is listening on {url}\n"
        f"  Data      {settings.DATA_DIR}\n"
        f"  Provider  {describe_state()}\n"
        f"  Access    {access}\n"
        f"  Dashboard {url}/\n"
        f"  API docs  {url}/v1/docs\n"
        "Press Ctrl-C to stop."
    )


def _exit(code: int) -> NoReturn:
    # A normal exit would wait for every provider call. What was answered is already committed.
    logging.shutdown()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)
