"""Unreal runs this file when the editor starts."""

import callboard_editor

callboard_editor.start()
