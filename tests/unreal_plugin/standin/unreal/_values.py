"""Names, arrays and structs. As in the engine, a getter hands out a copy."""

import copy
import math
import struct


def _single(number):
    return struct.unpack("f", struct.pack("f", number))[0]


class Name:
    """Compares in any case, and the empty name reads "None"."""

    def __init__(self, value="None"):
        self._text = str(value) or "None"

    def __str__(self):
        return self._text

    def __repr__(self):
        return f'Name("{self}")'

    def __eq__(self, other):
        return self._text.casefold() == str(other).casefold()

    def __hash__(self):
        return hash(self._text.casefold())

    def is_none(self):
        return self == "None"


class Text:
    def __init__(self, value=""):
        self._text = str(value)

    def __str__(self):
        return self._text


class Array(list):
    def __init__(self, type):  # noqa: A002
        super().__init__()

    @classmethod
    def cast(cls, type, obj):  # noqa: A002
        array = cls(type)
        array.extend(Name(item) if type is Name else item for item in obj)
        return array


class Set(set):
    def __init__(self, type):  # noqa: A002
        super().__init__()

    @classmethod
    def cast(cls, type, obj):  # noqa: A002
        items = cls(type)
        items.update(obj)
        return items


class StructBase:
    def __eq__(self, other):
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self):
        return hash(self.to_tuple())

    def __repr__(self):
        return f"<{type(self).__name__} {vars(self)}>"

    def copy(self):
        return copy.copy(self)

    def to_tuple(self):
        return tuple(vars(self).values())

    def get_editor_property(self, name):
        if name not in vars(self):
            raise Exception(f"{type(self).__name__}: Failed to find property '{name}'")
        return getattr(self, name)

    def set_editor_property(self, name, value):
        self.get_editor_property(name)
        setattr(self, name, value)


class Vector(StructBase):
    def __init__(self, x=0.0, y=0.0, z=0.0):
        self.x, self.y, self.z = float(x), float(y), float(z)

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other):
        return Vector(self.x - other.x, self.y - other.y, self.z - other.z)

    def _stored(self):
        return Vector(*map(_single, self.to_tuple()))


class Rotator(StructBase):
    def __init__(self, roll=0.0, pitch=0.0, yaw=0.0):
        self.roll, self.pitch, self.yaw = float(roll), float(pitch), float(yaw)

    def _stored(self):
        """The same orientation as it comes back from a quaternion: pitch within 90 degrees."""
        roll, pitch, yaw = self.roll, _wrapped(self.pitch), self.yaw
        if abs(pitch) > 90:
            roll, pitch, yaw = roll + 180, math.copysign(180, pitch) - pitch, yaw + 180
        if abs(pitch) == 90:  # yaw and roll now turn about one axis
            roll, yaw = 0, yaw - roll * pitch / 90
        radians = (_single(math.radians(_wrapped(angle))) for angle in (roll, pitch, yaw))
        return Rotator(*map(math.degrees, radians))


def _wrapped(angle):
    return 180 - (180 - angle) % 360


class Color(StructBase):
    def __init__(self, b=0, g=0, r=0, a=0):
        self.b, self.g, self.r, self.a = b, g, r, a


class Guid(StructBase):
    def __init__(self):
        self._number = 0

    @classmethod
    def _of(cls, uuid):
        guid = cls()
        guid._number = uuid.int
        return guid

    def to_string(self):
        return f"{self._number:032X}"


class PostProcessSettings(StructBase):
    def __init__(self):
        self.override_auto_exposure_bias = False
        self.auto_exposure_bias = 1.0

    def _stored(self):
        settings = self.copy()
        settings.auto_exposure_bias = _single(self.auto_exposure_bias)
        return settings


class TopLevelAssetPath(StructBase):
    def __init__(self, package_name="", asset_name=""):
        self.package_name, self.asset_name = Name(package_name), Name(asset_name)


def stored(value):
    """A value as the engine keeps it: a copy, with the noise of 32-bit floats."""
    if isinstance(value, float):
        return _single(value)
    if isinstance(value, list):
        return Array.cast(object, value)
    if isinstance(value, StructBase):
        return value._stored() if hasattr(value, "_stored") else value.copy()
    return value
