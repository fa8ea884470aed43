"""The test's side of the stand-in: what an artist does, and what goes wrong.

Arguments and answers are plain data, so that a test can drive an editor in another process.
"""

import os
import struct
import sys
import zlib
from pathlib import Path

from . import _actors, _level_file, _objects, _slate
from ._state import Fault, state


def _png(width, height):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
    black = chunk(b"IDAT", zlib.compress(bytes((width + 1) * height)))
    return b"\x89PNG\r\n\x1a\n" + header + black + chunk(b"IEND", b"")


class Editor:
    """Making one resets the module. The thread that makes it is the game thread."""

    def __init__(self, project_file, level, command_line=""):
        state.reset()
        state.project_file, state.command_line = Path(project_file), command_line
        self.open_map(level)

    def _find(self, name):
        return next(a for a in state.actors if name in (a._name, a._get("actor_label")))

    def open_map(self, level, folder="/Game/Maps"):
        """Its `ground` is left out: `sculpt` makes a landscape."""
        _level_file.load(level, folder)

    def enable_plugins(self, names):
        """A class from one of the engine's plugins is missing unless that is on."""
        vars(sys.modules["unreal"]).pop("EditorDialog", None)
        if "EditorScriptingUtilities" in names:
            sys.modules["unreal"].EditorDialog = _slate.EditorDialog

    def configure(self, **settings):
        """`partitioned`, `light_units` or `draws`."""
        vars(state).update(settings)

    def sculpt(self, ground):
        """Give the landscape these heights. The first call makes it."""
        found = [actor for actor in state.actors if isinstance(actor, _actors.LandscapeProxy)]
        new = {"name": "Landscape_0", "class": "LandscapeProxy"}
        (found[0] if found else _level_file.add_actor(new))._ground = ground

    def attach(self, child, to):
        self._find(child)._hang_from(self._find(to))

    def lock(self, name):
        self._find(name)._locked = True

    def unlist(self, name):
        self._find(name)._listed = False

    def keep_to_the_class(self, name, variable):
        """Turn off Instance Editable."""
        self._find(name)._class._class_only = (variable,)

    def stored(self, name, key):
        """A value as the engine keeps it, on the actor or on its root."""
        actor = self._find(name)
        return (actor._root._values | actor._values)[key]

    def editor_moves(self, name):
        return self._find(name)._editor_moves

    def drag(self, name, **placement):
        """As `move`, but the button stays down until `let_go`."""
        _objects.ScopedEditorTransaction("Drag").__enter__()
        self.move(name, **placement)

    def let_go(self):
        state.transactions[0].__exit__(None, None, None)

    def camera(self):
        return state.camera[0].to_tuple()

    def redraws(self):
        return state.redraws

    def loaded_assets(self):
        return sorted(asset._path for asset in state.loaded if asset)

    def current_level(self):
        return state.current_level._outer._name

    def actors(self):
        """The level as it truly is, in the level-file format, without GUIDs."""
        return [_level_file.dump(actor) for actor in state.actors if actor._listed]

    def actor(self, name):
        return _level_file.dump(self._find(name))

    def guid(self, name):
        return self._find(name)._guid.to_string()

    def add(self, actor, sublevel=None):
        _level_file.add_actor(actor, sublevel)

    def delete(self, name):
        with _objects.ScopedEditorTransaction("Delete Actors"):
            _actors.destroy(self._find(name))

    def move(self, name, **placement):
        """Set `location`, `rotation` or `scale` as an artist would, with an undo entry."""
        root = self._find(name)._root
        with _objects.ScopedEditorTransaction("Move Actors"):
            root.modify()
            _level_file.place(root, placement)

    def select(self, *names):
        state.selection = [self._find(name) for name in names]

    def select_all(self):
        state.selection = state.actors

    def selection(self):
        return [actor._name for actor in state.selection]

    def undo(self):
        _objects.undo()

    def undo_titles(self):
        return [transaction._title for transaction in state.undo_stack]

    def play(self, playing=True):
        state.playing = playing

    def load_assets(self, loading=True):
        state.loading_assets = loading

    def add_asset(self, path, kind="Material"):
        _level_file.add_asset(path, getattr(_objects, kind))

    def fail(self, call, message, after=0, times=1):
        """Make an engine call raise. Like the engine, it raises a bare Exception."""

        def effect():
            raise Exception(message)

        state.faults.append(Fault(call, effect, after, times))

    def ignore(self, call, answer=None, after=0, times=1):
        """Make an engine call do nothing but answer."""
        state.faults.append(Fault(call, lambda: answer, after, times))

    def crash(self, call, after=0):
        """End the whole process at an engine call."""
        state.faults.append(Fault(call, lambda: os._exit(3), after, 1))

    def tick(self, seconds=1 / 3):
        for callback in list(state.tick_callbacks.values()):
            callback(seconds)
        while state.screenshots and state.draws:
            file, width, height = state.screenshots.pop()
            Path(file).write_bytes(_png(width, height))

    def shut_down(self):
        for callback in list(state.shutdown_callbacks.values()):
            callback()

    def _entries(self, menu):
        menus = [found for name, found in state.menus.items() if name.startswith(menu)]
        return [entry for found in menus for entry in found._entries.values()]

    def menu(self, menu="LevelEditor.MainMenu.Tools"):
        return [entry._label for entry in self._entries(menu)]

    def click(self, words, menu="LevelEditor.MainMenu.Tools"):
        """Choose the one entry that has these words in its label."""
        words = f" {words} ".casefold()
        (entry,) = (e for e in self._entries(menu) if words in f" {e._label} ".casefold())
        exec(entry._python, {})

    def log(self):
        return list(state.log)

    def dialogs(self):
        return list(state.dialogs)

    def opened_urls(self):
        return list(state.opened_urls)

    def off_thread_calls(self):
        return list(state.off_thread_calls)

    def engine_calls(self):
        return state.calls

    def tick_callbacks(self):
        return len(state.tick_callbacks)
