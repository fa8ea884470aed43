"""A whole level as JSON: what an editor registers, and what import and export exchange."""

from collections import Counter
from dataclasses import replace
from typing import Any, Self

from pydantic import (
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_validator,
    model_validator,
)

from planner.scene.actors import Actor
from planner.scene.level import Assets, Level
from planner.wire.errors import explain
from planner.wire.shapes import Strict, Text

_REQUIRED = {
    "actor_class": "class",
    "location": "location",
    "rotation": "rotation",
    "scale": "scale",
}


class LevelFile(Strict):
    map_name: Text | None = None
    level_name: Text | None = None
    actor_classes: tuple[Text, ...] = ()
    mesh_paths: tuple[Text, ...] = ()
    material_paths: tuple[Text, ...] = ()
    actors: tuple[Actor, ...]

    @field_validator("actors", mode="wrap")
    @classmethod
    def _name_the_faulty_actor(
        cls, actors: Any, read: ValidatorFunctionWrapHandler
    ) -> tuple[Actor, ...]:
        try:
            return tuple(_filled_in(actor) for actor in read(actors))
        except ValidationError as error:
            place = error.errors()[0]["loc"]
            actor = actors[place[0]] if place else None
            name = actor.get("label") or actor.get("name") if isinstance(actor, dict) else None
            if not isinstance(name, str):
                raise
            raise ValueError(f"in {name[:80]}, actors{explain(error)}") from None

    @model_validator(mode="after")
    def _names_are_unique(self) -> Self:
        counts = Counter(actor.name.casefold() for actor in self.actors)
        for actor in self.actors:
            if counts[actor.name.casefold()] > 1:
                raise ValueError(f"the name {actor.name} is used by more than one actor")
        return self

    @classmethod
    def of(cls, level: Level) -> "LevelFile":
        return cls.model_construct(
            map_name=level.map_name,
            level_name=level.level_name,
            actor_classes=level.assets.actor_classes,
            mesh_paths=level.assets.mesh_paths,
            material_paths=level.assets.material_paths,
            actors=tuple(level),
        )

    def to_level(self) -> Level:
        return Level(
            self.actors,
            complete=True,
            assets=Assets(self.mesh_paths, self.material_paths, self.actor_classes),
            map_name=self.map_name,
            level_name=self.level_name,
        )


def _filled_in(actor: Actor) -> Actor:
    """In a whole level nothing is unknown: what is left out is empty, or an error."""
    for field, key in _REQUIRED.items():
        if getattr(actor, field) is None:
            raise ValueError(f"in {actor.title[:80]}, {key} is required")
    if None not in (actor.label, actor.tags, actor.folder, actor.components):
        return actor
    return replace(
        actor,
        label=actor.title,
        tags=actor.tags or (),
        folder=actor.folder or "",
        components=actor.components or (),
    )
