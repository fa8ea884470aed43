"""Names, arrays and structs. As in the engine, a getter hands out a copy."""

import copy
import enum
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


def _axes(rotator):
    """Where forward, right and up point."""
    angles = map(math.radians, (rotator.pitch, rotator.yaw, rotator.roll))
    (sp, cp), (sy, cy), (sr, cr) = ((math.sin(angle), math.cos(angle)) for angle in angles)
    return (
        (cp * cy, cp * sy, sp),
        (sr * sp * cy - cr * sy, sr * sp * sy + cr * cy, -sr * cp),
        (-(cr * sp * cy + sr * sy), cy * sr - cr * sp * sy, cr * cp),
    )


def _rotator(forward, right, up):
    pitch = math.degrees(math.atan2(forward[2], math.hypot(*forward[:2])))
    if abs(pitch) > 89.9999:
        return Rotator(0, math.copysign(90, pitch), math.degrees(math.atan2(-right[0], right[1])))
    roll, yaw = math.atan2(-right[2], up[2]), math.atan2(forward[1], forward[0])
    return Rotator(math.degrees(roll), pitch, math.degrees(yaw))


def _outward(axes, v):
    return [x * v[0] + y * v[1] + z * v[2] for x, y, z in zip(*axes)]  # noqa: B905


def _inward(axes, v):
    return [x * v[0] + y * v[1] + z * v[2] for x, y, z in axes]


def _times(one, other):
    return Vector(one.x * other.x, one.y * other.y, one.z * other.z)


def _over(one, other):
    return _times(one, Vector(*(1 / factor if factor else 0 for factor in other.to_tuple())))


class Transform(StructBase):
    def __init__(self, location=None, rotation=None, scale=None):
        self.translation, self._rotator = location or Vector(), rotation or Rotator()
        self.scale3d = scale or Vector(1, 1, 1)

    def transform_location(self, location):
        scaled = _times(location, self.scale3d).to_tuple()
        return self.translation + Vector(*_outward(_axes(self._rotator), scaled))

    def inverse_transform_location(self, location):
        offset = (location - self.translation).to_tuple()
        return _over(Vector(*_inward(_axes(self._rotator), offset)), self.scale3d)

    def _in_the_world(self, parent):
        """As in the engine, scales multiply axis by axis, however the two are turned."""
        axes = _axes(parent._rotator)
        turn = _rotator(*(_outward(axes, axis) for axis in _axes(self._rotator)))
        scale = _times(self.scale3d, parent.scale3d)
        return Transform(parent.transform_location(self.translation), turn, scale)

    def _relative_to(self, parent):
        axes = _axes(parent._rotator)
        turn = _rotator(*(_inward(axes, axis) for axis in _axes(self._rotator)))
        scale = _over(self.scale3d, parent.scale3d)
        return Transform(parent.inverse_transform_location(self.translation), turn, scale)


class Box(StructBase):
    def __init__(self, min=None, max=None):  # noqa: A002
        self.min, self.max = min or Vector(), max or Vector()

    @classmethod
    def _around(cls, points):
        axes = list(zip(*(point.to_tuple() for point in points))) or [[0]] * 3  # noqa: B905
        return cls(Vector(*map(min, axes)), Vector(*map(max, axes)))

    def _corners(self):
        xs, ys, zs = zip(self.min.to_tuple(), self.max.to_tuple())  # noqa: B905
        return [Vector(x, y, z) for x in xs for y in ys for z in zs]

    def _centre_and_extent(self):
        half = Vector(0.5, 0.5, 0.5)
        return _times(self.min + self.max, half), _times(self.max - self.min, half)


class HitResult(StructBase):
    """It has no attributes."""

    def __init__(self):
        self._parts = [None] * 18

    def to_tuple(self):
        return tuple(self._parts)


class EnumBase(enum.Enum):
    pass


ComponentMobility = EnumBase("ComponentMobility", "STATIC STATIONARY MOVABLE")
LightUnits = EnumBase("LightUnits", "UNITLESS CANDELAS LUMENS EV NITS")
AttachmentRule = EnumBase("AttachmentRule", "KEEP_RELATIVE KEEP_WORLD")
DetachmentRule = EnumBase("DetachmentRule", "KEEP_RELATIVE KEEP_WORLD")
DrawDebugTrace = EnumBase("DrawDebugTrace", "NONE")
PropertyAccessChangeNotifyMode = EnumBase("PropertyAccessChangeNotifyMode", "DEFAULT NEVER ALWAYS")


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
