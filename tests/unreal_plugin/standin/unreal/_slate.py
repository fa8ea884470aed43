"""Menus, dialogs, the log and the callbacks."""

import enum

from ._state import Guarded, engine_call, state
from ._values import Name

MultiBlockType = enum.Enum("MultiBlockType", "NONE MENU_ENTRY SEPARATOR")
ToolMenuStringCommandType = enum.Enum("ToolMenuStringCommandType", "COMMAND PYTHON CUSTOM")
AppMsgType = enum.Enum("AppMsgType", "OK YES_NO OK_CANCEL")
AppReturnType = enum.Enum("AppReturnType", "NO YES OK CANCEL")


@engine_call
def log(arg):
    state.log.append(f"Log: {arg}")


@engine_call
def log_warning(arg):
    state.log.append(f"Warning: {arg}")


@engine_call
def log_error(arg):
    state.log.append(f"Error: {arg}")


def _register(callbacks, callback):
    handle = object()
    callbacks[handle] = callback
    return handle


@engine_call
def register_slate_post_tick_callback(callable):  # noqa: A002
    return _register(state.tick_callbacks, callable)


@engine_call
def unregister_slate_post_tick_callback(handle):
    state.tick_callbacks.pop(handle, None)


@engine_call
def register_python_shutdown_callback(callable):  # noqa: A002
    return _register(state.shutdown_callbacks, callable)


@engine_call
def unregister_python_shutdown_callback(handle):
    state.shutdown_callbacks.pop(handle, None)


class EditorDialog(Guarded):
    @classmethod
    def show_message(cls, title, message, message_type, default_value=AppReturnType.NO):
        state.dialogs.append(f"{title}\n{message}")
        return AppReturnType.OK


class ToolMenuEntry(Guarded):
    def __init__(self, name="None", owner=None, type=MultiBlockType.NONE):  # noqa: A002
        self._name, self._label, self._python = Name(name), "", None

    def set_label(self, label):
        self._label = str(label)

    def set_tool_tip(self, tool_tip):
        self._tool_tip = str(tool_tip)

    def set_string_command(self, type, custom_type, string):  # noqa: A002
        self._python = string if type is ToolMenuStringCommandType.PYTHON else None


class ToolMenu(Guarded):
    def __init__(self, name):
        self._name, self._entries = name, {}

    def add_section(self, section_name, label=""):
        """Sections only group entries on the screen."""

    def add_menu_entry(self, section_name, args):
        self._entries[Name(section_name), args._name] = args


class ToolMenus(Guarded):
    @classmethod
    def get(cls):
        return cls()

    def extend_menu(self, name):
        return state.menus.setdefault(str(name), ToolMenu(str(name)))

    def refresh_all_widgets(self):
        """There is nothing to draw."""
