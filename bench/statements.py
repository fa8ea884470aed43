"""Prints, as JSON, the SQL statements of each request in one edit. It needs a new data folder."""

import json
import os
from collections.abc import Callable
from typing import Any

import django
from django.core.management import call_command
from django.db import connection
from django.test import Client

from bench.client import WrongAnswer
from bench.editor import Editor


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    call_command("migrate", verbosity=0)
    client = Client(headers={"host": "127.0.0.1"})
    statements: dict[str, list[str]] = {}

    def call(method: str, path: str, body: object) -> Any:
        seen = statements[path.rpartition("/")[2]] = []

        def record(execute: Callable[..., object], sql: str, *rest: object) -> object:
            seen.append(sql)
            return execute(sql, *rest)

        with connection.execute_wrapper(record):
            response = client.generic(method, path, json.dumps(body), "application/json")
        if response.status_code != 200:
            raise WrongAnswer(f"{method} {path} answered {response.status_code}: {response.text}")
        return response.json()

    editor = Editor(call, "counted", call("GET", "/v1/editors/sandbox/level", None)["actors"])
    editor.edit("move Bench up 50")  # warms it up
    statements.clear()
    editor.edit("move Bench up 50")
    print(json.dumps(statements, indent=1))


if __name__ == "__main__":
    main()
