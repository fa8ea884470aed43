"""An editor's process: starts a project's plugins on the stand-in, ticks, and obeys its stdin.

`python -I -S editor_main.py GAME.uproject LEVEL.json [SWITCH...]`, so the plugin has the standard
library only. A line in is `[method, args, kwargs]`, run on the game thread. A line out is the
answer.
"""

import json
import queue
import runpy
import sys
import threading
import traceback
from pathlib import Path

sys.path.insert(0, str(Path(__file__).with_name("standin")))

from unreal._editor import Editor

FRAME_SECONDS = 0.01


class RunningEditor(Editor):
    def __init__(self, project_file, level, command_line):
        super().__init__(project_file, level, command_line)
        self._scripts = list(project_file.parent.glob("Plugins/*/Content/Python/init_unreal.py"))
        self._frames, self._frozen, self._network_calls = 0, False, []
        sys.path += [str(script.parent) for script in self._scripts]
        found = project_file.parent.glob("Plugins/*/*.uplugin")
        needs = (need for file in found for need in json.loads(file.read_bytes())["Plugins"])
        self.enable_plugins([need["Name"] for need in needs])
        sys.addaudithook(self._audit)

    def _audit(self, event, _):
        waits = event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname")
        if waits and threading.current_thread() is threading.main_thread():
            self._network_calls.append(event)

    def start_plugins(self):
        """Again, it is a reload: the modules are imported afresh."""
        for name in [name for name in sys.modules if name.startswith("callboard_editor")]:
            del sys.modules[name]
        for script in self._scripts:
            runpy.run_path(str(script))

    def freeze(self, frozen=True):
        """Stop ticking, as during a long save. Background threads go on."""
        self._frozen = frozen

    def frames(self):
        return self._frames

    def game_thread_network_calls(self):
        return self._network_calls

    def serve(self, orders):
        while True:
            try:
                order = orders.get(timeout=FRAME_SECONDS)
            except queue.Empty:
                pass
            else:
                if order is None:
                    return self.shut_down()
                print(json.dumps(self._obey(*order)), flush=True)
            if not self._frozen:
                self._frames += 1
                self.tick(FRAME_SECONDS)

    def _obey(self, method, args, kwargs):
        try:
            return {"value": getattr(self, method)(*args, **kwargs)}
        except Exception:
            return {"error": traceback.format_exc()}


def read_orders(orders):
    for line in sys.stdin:
        orders.put(json.loads(line))
    orders.put(None)


def main(project_file, level_file, *switches):
    level = json.loads(Path(level_file).read_bytes())
    editor = RunningEditor(Path(project_file), level, " ".join([f'"{project_file}"', *switches]))
    editor.start_plugins()
    orders = queue.SimpleQueue()
    threading.Thread(target=read_orders, args=[orders], daemon=True).start()
    editor.serve(orders)


if __name__ == "__main__":
    main(*sys.argv[1:])
