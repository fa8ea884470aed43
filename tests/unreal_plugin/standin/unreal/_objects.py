"""Objects with editor properties, their classes, and transactions."""

import copy

from ._state import Guarded, state
from ._values import Box, EnumBase, PropertyAccessChangeNotifyMode, StructBase, Vector, stored


class Object(Guarded):
    _DEFAULTS = {}  # the editor properties that a class adds to its parent's

    def __init__(self, outer=None, name="None"):
        self._outer, self._name, self._class = outer, name, None
        self._values = {
            key: stored(value)
            for kind in reversed(type(self).__mro__)
            for key, value in vars(kind).get("_DEFAULTS", {}).items()
        }

    def __repr__(self):
        return f"<Object '{self._path}'>"

    @property
    def _path(self):
        return f"{self._outer._path}.{self._name}" if self._outer else self._name

    def _get(self, name):
        value = self._values[name]
        if isinstance(value, list):
            return stored(value)
        return value.copy() if isinstance(value, StructBase) else value

    def _set(self, name, value):
        self._values[name] = stored(value)

    def _edited(self, name=None):
        """The editor's change hook."""

    def _check_editable(self, name):
        self._check_property(name)

    def _check_property(self, name):
        if name not in self._values:
            raise Exception(f"{type(self).__name__}: Failed to find property '{name}'")

    @classmethod
    def static_class(cls):
        return Class._of(cls)

    @classmethod
    def cast(cls, object):  # noqa: A002
        if not isinstance(object, cls):
            raise TypeError(f"Cannot cast type '{type(object).__name__}' to '{cls.__name__}'")
        return object

    def get_class(self):
        return self._class or Class._of(type(self))

    def get_name(self):
        return self._name

    def get_path_name(self):
        return self._path

    def modify(self, always_mark_dirty=True):
        before = copy.copy(self._values)
        state.record(lambda: self._values.update(before))
        return bool(state.transactions)

    def get_editor_property(self, name):
        self._check_property(name)
        return self._get(name)

    def set_editor_property(self, name, value, notify_mode=PropertyAccessChangeNotifyMode.DEFAULT):
        """By default the hook runs only if the value has changed."""
        self._check_editable(name)
        old = self._values[name]
        kind = type(old)
        if issubclass(kind, (StructBase, EnumBase, bool)) and not isinstance(value, kind):
            raise TypeError(f"Cannot nativize '{type(value).__name__}' as '{name}'")
        self._set(name, float(value) if kind is float else value)
        changed = self._values[name] != old
        if notify_mode.name == "ALWAYS" or (changed and notify_mode.name == "DEFAULT"):
            self._edited(name)

    def set_editor_properties(self, properties):
        for name, value in properties.items():
            self.set_editor_property(name, value, PropertyAccessChangeNotifyMode.NEVER)
        self._edited()


def readable(name):
    """A property that Python can read, but change only through the editor."""

    def read(self):
        return self._get(name)

    read.__name__ = name
    return property(read)


class Package(Object):
    pass


class Class(Object):
    """`_type` is the Python type of its instances."""

    _variables = {}  # a Blueprint's, with their defaults
    _parts = ()  # its components: a name, a type and values for each
    _class_only = ()  # those that are not Instance Editable

    @classmethod
    def _of(cls, kind):
        if "_static_class" not in vars(kind):
            module = vars(kind).get("_MODULE", "Engine")
            kind._static_class = cls(Package(name=f"/Script/{module}"), kind.__name__)
            kind._static_class._type = kind
        return kind._static_class


def python_type(kind):
    """The engine takes a class in either form."""
    return kind._type if isinstance(kind, Class) else kind


class World(Object):
    pass


class Level(Object):
    @property
    def _path(self):
        return f"{self._outer._path}:{self._name}"


class StaticMesh(Object):
    _materials = ()  # one a slot
    _box = Box(Vector(-50, -50, -50), Vector(50, 50, 50))

    def get_bounding_box(self):
        return self._box.copy()


class MaterialInterface(Object):
    pass


class Material(MaterialInterface):
    pass


class Blueprint(Object):
    """`_generated` is its class."""


class ScopedEditorTransaction(Guarded):
    """Nested ones join the outermost, and an empty one leaves no undo entry."""

    def __init__(self, desc):
        self._title, self._steps = str(desc), []

    def __enter__(self):
        state.transactions.append(self)
        return self

    def __exit__(self, type, value, traceback):  # noqa: A002
        if self in state.transactions:
            state.transactions.remove(self)
            if self._steps:  # only the outermost has any
                state.undo_stack.append(self)
        return False

    def cancel(self):
        """Ends the capture, an outer one's too. What has been changed stays changed."""
        state.transactions.clear()


def undo():
    if state.undo_stack and not state.transactions:
        for step in reversed(state.undo_stack.pop()._steps):
            step()
