"""What the running editor holds, and the guard that every engine call passes."""

import functools
import threading


class State:
    def reset(self):
        self.game_thread = threading.current_thread()
        self.project_file = None
        self.command_line = ""
        self.world = None
        self.present = set()
        self.selection = []
        self.assets = {}  # by object path, case-folded
        self.classes = {}  # likewise
        self.loading_assets = False
        self.loaded = set()  # assets
        self.playing = False
        self.current_level = None
        self.partitioned = False
        self.light_units = "CANDELAS"  # the project's, for new lights
        self.camera = None
        self.redraws = 0
        self.draws = True  # not in the background, where it saves CPU
        self.screenshots = []  # files that the next frame drawn is to write
        self.transactions = []  # the open ones, outermost first
        self.undo_stack = []
        self.tick_callbacks = {}
        self.shutdown_callbacks = {}
        self.menus = {}
        self.log = []
        self.dialogs = []
        self.opened_urls = []
        self.faults = []
        self.off_thread_calls = []
        self.calls = 0

    @property
    def actors(self):
        """Those in the level, in the order in which they were made."""
        return sorted(self.present, key=lambda actor: actor._serial)

    def record(self, undo):
        """Add a step to the open transaction. Outside one, a change cannot be undone."""
        if self.transactions:
            self.transactions[0]._steps.append(undo)


state = State()
state.reset()


class Fault:
    """Takes the place of an engine call `times` times, after letting `after` through."""

    def __init__(self, call, effect, after, times):
        self.call, self.effect, self.after, self.times = call, effect, after, times

    def strikes(self, call):
        if call != self.call or self.times == 0:
            return False
        self.after -= 1
        if self.after < 0:
            self.times -= 1
        return self.after < 0


def engine_call(function):
    name = function.__name__

    @functools.wraps(function)
    def guarded(*args, **kwargs):
        # Stricter than the engine, which lets property access through and may crash on it.
        if threading.current_thread() is not state.game_thread:
            state.off_thread_calls.append(name)
            raise RuntimeError(
                f"{name}: Attempted to access Unreal API from outside the main game thread"
            )
        state.calls += 1
        if args and isinstance(args[0], Guarded) and not args[0]._alive:
            raise Exception(f"{name}: Internal Error - ObjectInstance is null!")
        for fault in state.faults:
            if fault.strikes(name):
                return fault.effect()
        return function(*args, **kwargs)

    return guarded


class Guarded:
    """Makes each public method and property of a subclass an engine call."""

    _alive = True

    def __init_subclass__(cls):
        for name, member in list(vars(cls).items()):
            if name.startswith("_"):
                continue
            if isinstance(member, classmethod):
                setattr(cls, name, classmethod(engine_call(member.__func__)))
            elif isinstance(member, property):
                setter = member.fset and engine_call(member.fset)
                setattr(cls, name, property(engine_call(member.fget), setter))
            elif callable(member):
                setattr(cls, name, engine_call(member))
