"""What an MCP client calls itself.

Since protocol 2026-07-28 each request says. Earlier clients say once, in `initialize`, and then
repeat the session id that they were given. The name travels in that id, so any process can read
it, after a restart too. It is not signed: a client may choose any name anyway.
"""

import secrets
from collections.abc import Mapping
from urllib.parse import quote, unquote

from planner.providers import redact
from planner.scene.wording import one_line
from sessions_app.gate.models import CLIENT_LENGTH

SESSION_HEADER = "Mcp-Session-Id"
_CLIENT_INFO = "io.modelcontextprotocol/clientInfo"
_UNNAMED = "MCP client"


def name_of(message: object, headers: Mapping[str, str]) -> str:
    names = (
        _within(message, "params", "_meta", _CLIENT_INFO, "name"),
        _within(message, "params", "clientInfo", "name") if is_handshake(message) else None,
        unquote(headers.get(SESSION_HEADER, "").partition(".")[2]),
        headers.get("User-Agent"),
    )
    return next(filter(None, map(_tidy, names)), _UNNAMED)


def is_handshake(message: object) -> bool:
    return _within(message, "method") == "initialize"


def session_id(name: str) -> str:
    return f"{secrets.token_hex(16)}.{quote(name, safe='')}"


def _within(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _tidy(name: object) -> str:
    if not isinstance(name, str):
        return ""
    printable = "".join(c if c.isprintable() else " " for c in name[: CLIENT_LENGTH * 10])
    return one_line(redact(printable), CLIENT_LENGTH)
