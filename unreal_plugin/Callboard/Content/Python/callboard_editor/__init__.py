"""Callboard's editor plugin. Call these on the game thread, as the Tools menu does.

game thread:   connection -> scanner -> outbox        connection -> journal, engine -> outbox
background:    outbox -> link -> server               server -> link -> connection
"""

from __future__ import annotations

import json
import platform
import re
import traceback
from contextlib import nullcontext
from pathlib import Path

import unreal

from . import engine, menu
from .connection import Connection, read_settings, saved_folder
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
    """Try the commands on actors of its own, and report. The level is left as it was."""
    try:
        with _connection.paused() if _connection else nullcontext():
            report = engine.self_test()
    except Exception:
        report = [f"FAILED: the self-test itself broke.\n{traceback.format_exc()}"]
    saved = _save(report)
    report += [_connection.status if _connection else "Not connected.", saved]
    for line in report:
        unreal.log(f"Callboard: {line}")
    if show:
        title, text = unreal.Text("Callboard self-test"), unreal.Text("\n".join(report))
        unreal.EditorDialog.show_message(title, text, unreal.AppMsgType.OK)
    return report


def _save(report: list[str]) -> str:
    """The file is for sending to us, so it leaves out the server's address and the token."""
    descriptor = json.loads((Path(__file__).parents[3] / "Callboard.uplugin").read_bytes())
    versions = [
        f"Callboard plugin {descriptor['VersionName']}",
        f"Unreal {unreal.SystemLibrary.get_engine_version()}",
        f"Python {platform.python_version()} on {platform.system()}",
    ]
    file = saved_folder() / "Callboard" / "self-test.txt"
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("\n".join([*versions, "", *report, ""]), encoding="utf-8")
    except OSError as error:
        return f"The report could not be saved: {error}"
    return f"The report is in {file}. Attach it when you report a fault."


def _at_shutdown() -> None:
    # The editor is walking its list of these callbacks, so this one stays on it.
    vars(unreal).pop(_STOP_RUNNING_COPY, None)
    connection = _connection
    disconnect()
    if connection:
        connection.linger(_GOODBYE_SECONDS)
