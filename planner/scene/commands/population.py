"""Commands that add actors to a level or take them away."""

import re
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from planner.scene.actors import LIGHT_CLASSES, Actor, Color, Component
from planner.scene.commands.base import Command, Irreversible, Risk, Targeted, Tier, loaded
from planner.scene.commands.lighting import SetLight
from planner.scene.commands.outliner import Name
from planner.scene.commands.transforms import distance
from planner.scene.level import CannotApply, Level, asset_name
from planner.scene.vectors import ONE, UNROTATED, ZERO, Rot, Vec, show
from planner.wire.shapes import Integer, Number, Text

MANY_SPAWNS = 10
MANY_COPIES = 5

_DEFAULT_MATERIAL = "/Engine/EngineMaterials/WorldGridMaterial.WorldGridMaterial"
# The values that the engine gives a new actor.
_DEFAULTS: dict[str, dict[str, Any]] = {
    **{light: {"intensity": 8.0} for light in LIGHT_CLASSES},
    "DirectionalLight": {"intensity": 10.0},
    "SkyLight": {"intensity": 1.0},
    "ExponentialHeightFog": {"density": 0.02},
    "PostProcessVolume": {"exposure_compensation": 1.0},
}


class CreateActor(Command):
    """Spawn actors of a class, all at one point. A StaticMeshActor gets no mesh."""

    name = "scene.createActor"
    verb = "Create"

    actor_class: Name
    """An engine class such as PointLight, or the path of a Blueprint class."""
    count: Annotated[Integer, Field(ge=1, le=200)] = 1
    location: Vec | None = None
    rotation: Rot | None = None

    @property
    def class_name(self) -> str:
        """The class without its path: /Script/Engine.PointLight is PointLight."""
        return self.actor_class.rpartition("/")[2].rpartition(".")[2] or self.actor_class

    def risk(self) -> Risk:
        return Risk.MEDIUM if self.count > MANY_SPAWNS else Risk.LOW

    def units(self, targets: int) -> int:
        return self.count

    def spawned(self) -> int:
        return self.count

    def apply(self, level: Level) -> None:
        listed = {name.casefold(): name for name in level.assets.actor_classes}
        if listed and self.class_name.casefold() not in listed:
            raise CannotApply(f"The project has no actor class {self.actor_class}.")
        actor_class = listed.get(self.class_name.casefold(), self.class_name)
        for number in range(1, self.count + 1):
            level.put(self.new_actor(level, actor_class, number))

    def new_actor(self, level: Level, actor_class: str, number: int) -> Actor:
        name = level.unused_name(actor_class)
        empty_mesh = Component("StaticMeshComponent0", "StaticMeshComponent", "", ("",), True)
        return Actor(
            name=name,
            label=name,
            actor_class=actor_class,
            location=self.location or ZERO,
            rotation=self.rotation or UNROTATED,
            scale=ONE,
            tags=(),
            folder="",
            components=(empty_mesh,) if actor_class == "StaticMeshActor" else (),
            **_DEFAULTS.get(actor_class, {}),
        )

    def inverse(self, before: Level) -> list[Command]:
        return []

    def sentence(self, subject: str) -> str:
        turned = f", with {self.rotation}" if self.rotation else ""
        return f"Create {self.count} {self.kind()} at world {self.location or ZERO}{turned}"

    def kind(self) -> str:
        return self.class_name


class SpawnActor(CreateActor):
    """Spawn actors that can have a mesh, a scale, a label and a light's settings from the start."""

    name = "scene.spawnActor"
    tier = Tier.EXTENDED

    mesh_path: Text | None = None
    """For a StaticMeshActor, such as /Engine/BasicShapes/Cube.Cube."""
    scale: Vec | None = None
    label: Name | None = None
    """Several actors get _01, _02 and so on after it."""
    color: Color | None = None
    """For a light: sRGB, as #RRGGBB."""
    intensity: Annotated[Number, Field(ge=0)] | None = None
    """For a light, in its own units."""

    def asset_paths(self) -> tuple[str, ...]:
        return (self.mesh_path,) if self.mesh_path else ()

    def new_actor(self, level: Level, actor_class: str, number: int) -> Actor:
        actor = super().new_actor(level, actor_class, number)
        if self.mesh_path:
            if not actor.components:
                raise CannotApply(f"A {actor_class} cannot have a mesh; use a StaticMeshActor.")
            mesh = loaded(self.mesh_path, level.assets.mesh_paths, level)
            component = replace(actor.components[0], mesh=mesh, materials=(_DEFAULT_MATERIAL,))
            actor = replace(actor, components=(component,))
        if self.color is not None or self.intensity is not None:
            if actor.intensity is None:
                raise CannotApply(f"A {actor_class} is not a light: it has no colour or intensity.")
            light = SetLight(actor_names=(actor.name,), color=self.color, intensity=self.intensity)
            actor = light.edit(actor, level)
        if self.label:
            label = f"{self.label}_{number:02}" if self.count > 1 else self.label
            actor = replace(actor, label=label)
        return actor if self.scale is None else replace(actor, scale=self.scale)

    def sentence(self, subject: str) -> str:
        scaled = f", scaled to {self.scale}" if self.scale is not None else ""
        labelled = f', labelled "{self.label}"' if self.label else ""
        coloured = f", coloured {self.color}" if self.color else ""
        lit = f", with intensity {show(self.intensity)}" if self.intensity is not None else ""
        return super().sentence(subject) + scaled + coloured + lit + labelled

    def kind(self) -> str:
        return asset_name(self.mesh_path) if self.mesh_path else self.class_name


class Duplicate(Targeted):
    """Copy each target. Copy number k sits at the original's location plus k times the offset."""

    name = "scene.duplicateActors"
    verb = "Duplicate"

    count: Annotated[Integer, Field(ge=1, le=20)] = 1
    """Copies of each target."""
    offset: Vec | None = None

    def risk(self) -> Risk:
        return Risk.MEDIUM if self.count > MANY_COPIES else Risk.LOW

    def units(self, targets: int) -> int:
        return targets * self.count

    def spawned(self) -> int:
        return self.units(len(self.names()) or 1)

    def apply(self, level: Level) -> None:
        for actor in level.resolve(self.names()):
            stem = re.sub(r"_\d+$", "", actor.title)
            for number in range(1, self.count + 1):
                shift = (self.offset or ZERO) * number
                location = None if actor.location is None else actor.location + shift
                name = level.unused_name(actor.actor_class or "Actor")
                level.put(replace(actor, name=name, label=f"{stem}_{number:02}", location=location))

    def inverse(self, before: Level) -> list[Command]:
        return []

    def sentence(self, subject: str) -> str:
        times = "once" if self.count == 1 else f"{self.count} times"
        where = f", each copy a further {distance(self.offset)}" if self.offset else " in place"
        return f"Duplicate {subject} {times}{where}"


class Delete(Targeted):
    """Destroy actors."""

    name = "scene.deleteActor"
    verb = "Delete"

    def risk(self) -> Risk:
        return Risk.HIGH

    def apply(self, level: Level) -> None:
        for actor in level.resolve(self.names()):
            level.remove(actor)

    def inverse(self, before: Level) -> list[Command]:
        actors = tuple(before.resolve(self.names()))
        if not actors or not all(actor.whole for actor in actors):
            raise Irreversible("only the editor can bring a deleted actor back")
        return [Restore(actors=actors)]

    def sentence(self, subject: str) -> str:
        return f"Delete {subject}"


class Restore(Command):
    """Bring deleted actors back as they were. Only an undo plans this."""

    name = "scene.restoreActors"
    tier = Tier.SANDBOX
    verb = "Restore"

    actors: Annotated[tuple[Actor, ...], Field(min_length=1)]

    def units(self, targets: int) -> int:
        return len(self.actors)

    def restored(self) -> tuple[str, ...]:
        return tuple(actor.name for actor in self.actors)

    def apply(self, level: Level) -> None:
        if taken := next((actor for actor in self.actors if level.get(actor.name)), None):
            raise CannotApply(f"The level already has an actor named {taken.name}.")
        for actor in self.actors:
            level.put(actor)

    def inverse(self, before: Level) -> list[Command]:
        return [Delete(actor_names=self.restored())]

    def sentence(self, subject: str) -> str:
        count = len(self.actors)
        return f"Restore {self.actors[0].title if count == 1 else f'{count} actors'}"
