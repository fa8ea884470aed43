"""The Callboard section of the editor's Tools menu."""

import unreal

_ENTRIES = (
    ("Open Dashboard", "open_dashboard()", "Ask for edits and approve them in a browser."),
    ("Connect", "connect()", "Show this level to Callboard, and run approved edits."),
    ("Disconnect", "disconnect()", "Stop until you connect again or restart the editor."),
    ("Run Self-Test", "self_test(show=True)", "Try the commands. The level is left as it was."),
)


def add() -> None:
    """An entry replaces its namesake, so this may be repeated."""
    menus = unreal.ToolMenus.get()
    tools = menus.extend_menu(unreal.Name("LevelEditor.MainMenu.Tools"))
    section = unreal.Name("Callboard")
    tools.add_section(section, unreal.Text("Callboard"))
    for label, call, tip in _ENTRIES:
        name = unreal.Name(f"Callboard.{call.partition('(')[0]}")
        entry = unreal.ToolMenuEntry(name=name, type=unreal.MultiBlockType.MENU_ENTRY)
        entry.set_label(unreal.Text(label))
        entry.set_tool_tip(unreal.Text(tip))
        command = f"import callboard_editor; callboard_editor.{call}"
        entry.set_string_command(unreal.ToolMenuStringCommandType.PYTHON, unreal.Name(""), command)
        tools.add_menu_entry(section, entry)
    menus.refresh_all_widgets()
