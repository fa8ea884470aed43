import re
import shlex
from pathlib import Path

from tests.plugin import Plugin

MANUAL = (Path(__file__).parents[2] / "docs/operations.md").read_text(encoding="utf-8")


def documented(command):
    """The arguments with which the manual runs a command."""
    return shlex.split(re.search(rf"^callboard ({command}\b.*)", MANUAL, re.M)[1])


def plugin_of(server):
    return Plugin(lambda path, body: server.http.post(path, json=body), server.http.get)
