"""The sun, the fog, the exposure, and single lights."""

from dataclasses import replace
from typing import Annotated, ClassVar, Self

from pydantic import Field, model_validator

from planner.scene.actors import LIGHT_CLASSES, WHITE, Actor, Color
from planner.scene.commands.base import ActorCommand, Tier, earlier
from planner.scene.level import CannotApply, Level
from planner.scene.vectors import show
from planner.wire.shapes import Number


class Setting(ActorCommand):
    """Sets one number, which has the same name on the command and on the actor."""

    tier = Tier.LIGHTING
    verb = "Adjust"
    key: ClassVar[str]
    actor_class: ClassVar[str]
    bounds: ClassVar[tuple[float, float]]
    """What the editor accepts. The policy clamps a value outside it."""

    @property
    def value(self) -> float:
        return float(getattr(self, self.key))

    def set_to(self, value: float) -> Self:
        return self.model_copy(update={self.key: value})

    def edit(self, actor: Actor, level: Level) -> Actor:
        # A point light has an intensity too, but a Blueprint may hold any component.
        parts = [actor.actor_class, *(part.component_class for part in actor.components or ())]
        fits = any(self.actor_class.removesuffix("Volume") in (part or "") for part in parts)
        if actor.whole and not fits:
            raise CannotApply(f"{actor.title} has no {self.noun}.")
        return replace(actor, **{self.key: self.value})  # type: ignore[arg-type]

    def opposite(self, actor: Actor) -> Self:
        value = earlier(getattr(actor, self.key), actor, self.noun)
        return self.set_to(value).aimed_at([actor.name])

    def clamped(self) -> tuple[Self, str]:
        low, high = self.bounds
        if low <= self.value <= high:
            return self, ""
        return self.set_to(float(min(max(self.value, low), high))), (
            f"The {self.noun} {show(self.value)} is outside the editor's range"
            f" of {show(low)} to {show(high)}."
        )

    def sentence(self, subject: str) -> str:
        return f"Set the {self.noun} of {subject} to {show(self.value)}"


class SetSunIntensity(Setting):
    """Set the intensity of a directional light."""

    name = "scene.setDirectionalLightIntensity"
    key = "intensity"
    noun = "sunlight intensity"
    actor_class = "DirectionalLight"
    bounds = (0, 200_000)

    intensity: Number
    """Lux, 0 to 200000."""


class SetFogDensity(Setting):
    """Set the density of an exponential height fog."""

    name = "scene.setFogDensity"
    key = "density"
    noun = "fog density"
    actor_class = "ExponentialHeightFog"
    bounds = (0, 5)

    density: Number
    """0 to 5. The engine starts at 0.02."""


class SetExposure(Setting):
    """Set the exposure compensation of a post-process volume."""

    name = "scene.setPostProcessExposureCompensation"
    key = "exposure_compensation"
    noun = "exposure compensation"
    actor_class = "PostProcessVolume"
    bounds = (-15, 15)

    exposure_compensation: Number
    """Stops, -15 to 15. One more doubles the brightness."""


class SetLight(ActorCommand):
    """Set the colour or the intensity of any light."""

    name = "scene.setLight"
    tier = Tier.EXTENDED
    verb = "Adjust"

    color: Color | None = None
    """sRGB, as #RRGGBB."""
    intensity: Annotated[Number, Field(ge=0)] | None = None
    """In the light's own units."""

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if self.color is None and self.intensity is None:
            raise ValueError("color or intensity is required")
        return self

    def edit(self, actor: Actor, level: Level) -> Actor:
        if actor.whole and actor.actor_class not in LIGHT_CLASSES and actor.intensity is None:
            raise CannotApply(f"{actor.title} is not a light.")
        if self.color is not None:
            # A level leaves white unsaid, so that undoing a colour gives the same level back.
            actor = replace(
                actor, color=None if self.color == WHITE and actor.whole else self.color
            )
        return actor if self.intensity is None else replace(actor, intensity=self.intensity)

    def opposite(self, actor: Actor) -> Self:
        old = {"color": actor.color, "intensity": actor.intensity}
        update = {k: earlier(v, actor, k) for k, v in old.items() if getattr(self, k) is not None}
        return self.model_copy(update=update).aimed_at([actor.name])

    def sentence(self, subject: str) -> str:
        values = [f"colour {self.color}"] if self.color else []
        if self.intensity is not None:
            values.append(f"intensity {show(self.intensity)}")
        return f"Set {subject} to {' and '.join(values)}"
