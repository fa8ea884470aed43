"""Callboard's editor plugin. Call these on the game thread, as the Tools menu does.

game thread:   connection -> scanner -> outbox        connection -> journal, engine -> outbox
background:    outbox -> link -> server               server -> link -> connection
"""

from __future__ import annotations

import re

import unreal

from . import engine, menu
from .connection import Connection, read_settings
from .settings import BadSetting

__all__ = ["connect", "disconnect", "open_dashboard", "self_test", "start", "stop"]

# Kept on `unreal`, which outlives a reload of this package, so that new code can stop the old.
_STOP_RUNNING_COPY = "_callboard_stop"
_GOODBYE_SECONDS = 0.2
# A cook and a standalone game load the plugin too. They have no level editor, they would contend
# for the open editor's journal, and one logged error fails a cook.
_NO_LEVEL_EDITOR = re.compile(r"(?<!\S)-(?:run=\S+|game|server)(?!\S)", re.IGNORECASE)

_connection: Connection | None = None


def start() -> None:
    """Add the menu and connect, in place of any copy that is running."""
    if _NO_LEVEL_EDITOR.search(unreal.SystemLibrary.get_command_line()):
        return
    vars(unreal).get(_STOP_RUNNING_COPY, stop)()
    shutdown = unreal.register_python_shutdown_callback(_at_shutdown)

    def stop_this_copy() -> None:
        unreal.unregister_python_shutdown_callback(shutdown)
        disconnect()

    vars(unreal)[_STOP_RUNNING_COPY] = stop_this_copy
    menu.add()
    connect()


def stop() -> None:
    """Disconnect, and leave no callback with the editor."""
    vars(unreal).pop(_STOP_RUNNING_COPY, disconnect)()


def connect() -> None:
    """Read the settings again and connect. It keeps trying while the server is away."""
    global _connection  # noqa: PLW0603
    disconnect()
    try:
        _connection = Connection(read_settings())
    except (BadSetting, OSError) as error:
        unreal.log_error(f"Callboard: not connected. {error}")


def disconnect() -> None:
    """Stop taking work. It returns at once, whatever the server does."""
    global _connection
    connection, _connection = _connection, None
    if connection:
        connection.close()


def open_dashboard() -> None:
    """Open the workspace in a browser, on this editor if the server knows it."""
    try:
        url = _connection.dashboard if _connection else read_settings().url
    except BadSetting as error:
        unreal.log_error(f"Callboard: {error}")
    else:
        unreal.SystemLibrary.launch_url(url)


def self_test(*, show: bool = False) -> list[str]:
    """Try the commands on actors of its own, and log the report. The level is left as it was."""
    if _connection:
        with _connection.paused():
            report = [*engine.self_test(), _connection.status]
    else:
        report = [*engine.self_test(), "Not connected."]
    for line in report:
        unreal.log(f"Callboard: {line}")
    if show:
        title, text = unreal.Text("Callboard self-test"), unreal.Text("\n".join(report))
        unreal.EditorDialog.show_message(title, text, unreal.AppMsgType.OK)
    return report


def _at_shutdown() -> None:
    # The editor is walking its list of these callbacks, so this one stays on it.
    vars(unreal).pop(_STOP_RUNNING_COPY, None)
    connection = _connection
    disconnect()
    if connection:
        connection.linger(_GOODBYE_SECONDS)
