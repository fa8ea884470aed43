"""What the commands that make new actors have in common: saying what to make."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, Self

from pydantic import Field, model_validator

from planner.scene import measures, placing
from planner.scene.actors import Actor, asset_name, class_name
from planner.scene.catalogue import Catalogue
from planner.scene.commands.arrangement import check_whole
from planner.scene.commands.base import Command, Effects, Tier
from planner.scene.commands.bulk import MAX_ACTORS, NewActor, SpawnActors
from planner.scene.commands.outliner import Folder, Name
from planner.scene.commands.population import free_labels, spawned
from planner.scene.level import CannotApply, Level
from planner.scene.shapes import Box
from planner.scene.vectors import ONE, UNROTATED, ZERO, Point, Vec, tidy
from planner.wire.shapes import Integer, Text

Count = Annotated[Integer, Field(ge=1, le=MAX_ACTORS)]


def check_count(count: int) -> int:
    if count > MAX_ACTORS:
        raise CannotApply(f"That is {count:,} new actors, and the most is {MAX_ACTORS:,}.")
    return count


@dataclass(frozen=True)
class Model:
    """An example of what is being made, at the origin."""

    actor: Actor
    level: Level

    def posed(self, at: Vec = ZERO, yaw: float | None = None, scale: Vec | None = None) -> Actor:
        rotation = self.actor.rotation or UNROTATED
        return replace(
            self.actor,
            location=at,
            rotation=rotation if yaw is None else replace(rotation, yaw=tidy(yaw)),
            scale=scale or self.actor.scale,
        )

    def box(self, actor: Actor) -> Box:
        return measures.extent(self.level, actor)

    def at(self, point: Point, yaw: float | None = None, scale: Vec | None = None) -> Actor:
        """With its pivot at the point. If that has no z, it stands on the floor there."""
        actor = self.posed(Vec(tidy(point.x), tidy(point.y), tidy(point.z or 0)), yaw, scale)
        if point.z is not None:
            return actor
        box = self.box(actor)
        return placing.shifted(actor, box, placing.on_floor(self.level, box))


class Making(Command):
    """Give meshPath, actorClass or like."""

    tier = Tier.LAYOUT
    verb = "Create"
    in_prompt = False
    anchors: ClassVar[tuple[str, ...]] = ("like",)

    mesh_path: Text | None = None
    actor_class: Name | None = None
    like: Text | None = None
    """An actor to make copies of."""
    material_path: Text | None = None
    scale: Vec | None = None
    label: Name | None = None
    """Several get _01, _02 and so on after it."""
    folder: Folder | None = None
    tags: tuple[Name, ...] | None = None

    @model_validator(mode="after")
    def _says_what(self) -> Self:
        if bool(self.mesh_path or self.actor_class) == bool(self.like):
            raise ValueError("give meshPath or actorClass, or else like")
        return self

    def effects(self) -> Effects:
        return Effects(reads=(*self.anchor_names(), *self.names()))

    def spelt(self, catalogue: Catalogue) -> Self:
        paths = {
            "mesh_path": self.mesh_path and catalogue.mesh(self.mesh_path),
            "material_path": self.material_path and catalogue.material(self.material_path),
            "actor_class": self.actor_class and catalogue.actor_class(self.actor_class),
        }
        return self.model_copy(update=paths)

    def make(self, model: Model) -> Iterable[Actor]:
        """The model in each of its places."""
        raise NotImplementedError

    def expand(self, level: Level) -> Sequence[Command]:
        check_whole(level)
        scratch = level.scratch()
        if self.like:
            actor = replace(scratch.resolve([self.like])[0], name=" ", location=ZERO, parent=None)
        else:
            actor = spawned(scratch, self.actor_class or "StaticMeshActor", self.mesh_path)
        model = Model(replace(actor, scale=self.scale or actor.scale), scratch)
        if not (made := list(self.make(model))):
            return []
        stem = self.label or re.sub(
            r"^(SM|BP)_|_C$|_\d+$", "", actor.title if self.like else self.noun()
        )
        labels = iter([stem]) if self.label and len(made) == 1 else free_labels(stem, level)
        return [
            SpawnActors.model_construct(
                actors=tuple(self._new(a, next(labels), level) for a in made)
            )
        ]

    def _new(self, actor: Actor, label: str, level: Level) -> NewActor:
        return NewActor(
            actor_class=self.actor_class or actor.actor_class or "Actor",
            copy_of=level.resolve([self.like])[0].name if self.like else None,
            mesh_path=self.mesh_path,
            material_path=self.material_path,
            label=label,
            location=actor.location,
            rotation=actor.rotation,
            scale=actor.scale if self.like or actor.scale != ONE else None,
            folder=self.folder,
            tags=self.tags,
            parent=actor.parent,
        )

    def noun(self) -> str:
        if self.like:
            return "like {like}"
        return asset_name(self.mesh_path) if self.mesh_path else class_name(self.actor_class or "")

    def some(self, count: int | None) -> str:
        """Such as "12 SM_Rock"."""
        return f"{count:,} {self.noun()}" if count else f"a run of {self.noun()}"
