"""Properties, and the looks that set the light of a whole level."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from pydantic import TypeAdapter, model_validator

from planner.scene import properties
from planner.scene.actors import WHITE, Actor, Color, Value
from planner.scene.commands.arrangement import Arrangement, check_whole
from planner.scene.commands.base import Command, Effects, Tier
from planner.scene.commands.bulk import SetActors
from planner.scene.level import CannotApply, Level
from planner.scene.properties import PROPERTIES, LightUnit
from planner.scene.selectors import Selector, select
from planner.scene.vectors import UNROTATED, show, tidy
from planner.wire.shapes import Number, Text

_COLOR = TypeAdapter[str](Color)


class SetProperty(Arrangement):
    """Set a property, such as castShadow or mobility, or a Blueprint's variable by its name."""

    name = "layout.setProperty"
    verb = "Adjust"
    carries = False
    one_by_one = True

    property: Text
    value: Value | None = None
    times: Number | None = None
    """Instead of a value: multiply the present one."""
    plus: Number | None = None
    """Instead of a value: add to it."""
    unit: LightUnit | None = None
    """For an intensity. It is converted to each light's own units."""

    @model_validator(mode="after")
    def _gives_one_change(self) -> Self:
        if sum(each is not None for each in (self.value, self.times, self.plus)) != 1:
            raise ValueError("exactly one of value, times and plus is required")
        return self

    def work(self, actors: list[Actor], level: Level) -> None:
        for actor in actors:
            if (name := properties.name_on(actor, self.property)) is None:
                raise CannotApply(f"{actor.title} has no {properties.words_for(self.property)}.")
            value = properties.checked(actor, name, self._value(actor, name))
            changed = with_property(actor, name, value)
            # The engine simulates only what is movable.
            simulated = (
                name == "simulatePhysics" and value and properties.name_on(actor, "mobility")
            )
            level.put(with_property(changed, "mobility", "Movable") if simulated else changed)

    def _value(self, actor: Actor, name: str) -> Value:
        amount = self.plus if self.value is None else self.value
        if self.unit and amount is not None:
            if name != "intensity" or isinstance(amount, bool | str):
                raise CannotApply(f"Only a light's intensity is measured in {self.unit}.")
            amount = tidy(properties.in_own_units(actor, amount, self.unit))
        if self.value is not None and amount is not None:
            return amount
        present = properties.value_of(actor, name)
        if present is None or isinstance(present, bool | str):
            raise CannotApply(f"The {properties.words_for(name)} of {actor.title} is not a number.")
        return tidy(present * (1 if self.times is None else self.times) + float(amount or 0))

    def sentence(self, subject: str) -> str:
        words, unit = properties.words_for(self.property), f" {self.unit}" * bool(self.unit)
        if self.value is not None:
            return f"Set the {words} of {subject} to {properties.shown(self.value)}{unit}"
        if self.times is not None:
            return f"Multiply the {words} of {subject} by {show(self.times)}"
        return f"Add {show(self.plus or 0)}{unit} to the {words} of {subject}"


def with_property(actor: Actor, name: str, value: Value) -> Actor:
    field = PROPERTIES[name].field if name in PROPERTIES else None
    if value == properties.value_of(actor, name):
        return actor
    if field == "color":
        color = _COLOR.validate_python(value)
        return replace(actor, color=None if color == WHITE else color)
    if field:
        return replace(actor, **{field: float(value)})  # type: ignore[arg-type]
    return replace(actor, properties={**(actor.properties or {}), name: value})


@dataclass(frozen=True)
class _Look:
    pitch: float
    yaw: float
    """Of the sunlight. The sun itself is on the opposite side: east at dawn."""
    sun: float
    color: str
    sky: float
    fog: float
    exposure: float


LookName = Literal["dawn", "noon", "dusk", "night", "overcast"]
LOOKS: dict[LookName, _Look] = {
    "dawn": _Look(-8, -90, 3, "#FFC9A3", 0.6, 0.04, 0.5),
    "noon": _Look(-75, 0, 10, WHITE, 1, 0.01, 1),
    "dusk": _Look(-5, 90, 2, "#FF9A57", 0.4, 0.03, 0),
    "night": _Look(-35, 30, 0.2, "#8FA8FF", 0.08, 0.025, -1),
    "overcast": _Look(-55, 0, 2.5, "#DDE3EA", 1.6, 0.06, 0.5),
}


class SetLook(Command):
    """Light the level for a time of day: the sun's angle and colour, the sky, fog and exposure."""

    name = "layout.setLook"
    tier = Tier.LAYOUT
    verb = "Adjust"
    in_prompt = False

    look: LookName

    def effects(self) -> Effects:
        return Effects()

    def expand(self, level: Level) -> Sequence[Command]:
        check_whole(level)
        look = LOOKS[self.look]
        if not (suns := _first(level, "DirectionalLight")):
            raise CannotApply("The level has no sun. Add a directional light first.")
        turned = replace(UNROTATED, pitch=look.pitch, yaw=look.yaw)
        sun = with_property(
            replace(suns[0], rotation=turned, intensity=look.sun), "color", look.color
        )
        others = [
            with_property(actor, name, value)
            for kind, name, value in (
                ("SkyLight", "intensity", look.sky),
                ("ExponentialHeightFog", "density", look.fog),
                ("PostProcessVolume", "exposureCompensation", look.exposure),
            )
            for actor in _first(level, kind)
            if properties.name_on(actor, name)
        ]
        return SetActors.reaching(level, [sun, *others])

    def sentence(self, subject: str) -> str:
        return f"Light the level for {self.look}, by changing {subject}"


def _first(level: Level, actor_class: str) -> list[Actor]:
    found = select(Selector(actor_class=actor_class, first=1), level)
    level.note_read(found)
    return found
