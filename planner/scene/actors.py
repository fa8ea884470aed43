"""Actors and their components. A value of None is unknown: the stock plugin sends only some."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import ConfigDict, Field, StringConstraints, TypeAdapter, with_config
from pydantic.alias_generators import to_camel

from planner.scene.vectors import ONE, UNROTATED, ZERO, ListedRot, ListedVec
from planner.wire.shapes import Flag, Number, Text

Color = Annotated[str, StringConstraints(pattern=r"^#[0-9A-Fa-f]{6}$", to_upper=True)]

WHITE = "#FFFFFF"
LIGHT_CLASSES = frozenset({"PointLight", "SpotLight", "RectLight", "DirectionalLight", "SkyLight"})
ENGINE_CLASSES = (
    *sorted(LIGHT_CLASSES),
    "Actor",
    "AmbientSound",
    "BlockingVolume",
    "CameraActor",
    "CineCameraActor",
    "DecalActor",
    "ExponentialHeightFog",
    "PlayerStart",
    "PostProcessVolume",
    "SkeletalMeshActor",
    "SkyAtmosphere",
    "StaticMeshActor",
    "TargetPoint",
    "TextRenderActor",
    "TriggerBox",
    "TriggerCapsule",
    "TriggerSphere",
    "TriggerVolume",
)

# Plain dataclasses keep a level of 20,000 actors small; pydantic still reads and writes them.
_as_json = with_config(
    ConfigDict(
        alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True, extra="forbid"
    )
)


@_as_json
@dataclass(frozen=True, slots=True)
class Placement:
    """Where a component sits, relative to its parent."""

    location: ListedVec = ZERO
    rotation: ListedRot = UNROTATED
    scale: ListedVec = ONE


@_as_json
@dataclass(frozen=True, slots=True)
class Component:
    name: Text
    component_class: Annotated[Text | None, Field(alias="class")] = None
    mesh: str | None = None
    materials: tuple[str, ...] | None = None
    visible: Flag | None = None
    relative: Placement | None = None

    @property
    def is_mesh(self) -> bool:
        return self.mesh is not None or "Mesh" in (self.component_class or "")


@_as_json
@dataclass(frozen=True, slots=True)
class Actor:
    name: Text
    label: Text | None = None
    actor_class: Annotated[Text | None, Field(alias="class")] = None
    location: ListedVec | None = None
    rotation: ListedRot | None = None
    scale: ListedVec | None = None
    tags: tuple[Text, ...] | None = None
    folder: str | None = None
    components: tuple[Component, ...] | None = None
    intensity: Number | None = None
    color: Color | None = None
    density: Number | None = None
    exposure_compensation: Number | None = None

    @property
    def title(self) -> str:
        """What people call it: the label in the Outliner, where that is known."""
        return self.label or self.name

    @property
    def whole(self) -> bool:
        """Whether it comes from a registered level, where everything about it is known."""
        return self.tags is not None

    def component(self, name: str) -> Component | None:
        wanted = name.casefold()
        return next((c for c in self.components or () if c.name.casefold() == wanted), None)

    def has_tag(self, tag: str) -> bool:
        return tag.casefold() in (own.casefold() for own in self.tags or ())


_ACTORS = TypeAdapter(tuple[Actor, ...])


def stored_actors(actors: Iterable[Actor]) -> list[dict[str, Any]]:
    return list(_ACTORS.dump_python(tuple(actors), mode="json", exclude_none=True))


def loaded_actors(stored: object) -> tuple[Actor, ...]:
    return _ACTORS.validate_python(stored)
