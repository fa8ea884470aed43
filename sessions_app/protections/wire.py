"""The bodies of the protection routes."""

from contextlib import suppress
from datetime import datetime
from typing import Annotated, Any, Self
from uuid import UUID

from pydantic import Field, model_validator

from planner.scene.actors import Actor
from planner.scene.level import CannotApply, Level
from planner.scene.selectors import Selector
from planner.wire.shapes import Strict, Text, Wire
from sessions_app.levels.wire import Names
from sessions_app.protections.models import Protection
from sessions_app.protections.store import MAX_REASON, rule_of


class NewProtection(Strict):
    actor_names: Annotated[Names, Field(min_length=1)] | None = None
    """Unique names, or labels."""
    selector: Selector | None = None
    """Such as a folder, a tag or an area. It covers whatever fits it at the time of a plan."""
    reason: Annotated[Text, Field(max_length=MAX_REASON)] | None = None
    """Every denial quotes it."""

    @model_validator(mode="after")
    def _has_one_subject(self) -> Self:
        if (self.actor_names is None) == (self.selector is None):
            raise ValueError("send exactly one of actorNames and selector")
        return self


class ProtectionInfo(Wire):
    id: UUID
    reason: str
    actor_names: tuple[str, ...]
    """The unique names of the actors that it covers now."""
    actor_count: int
    selector: dict[str, Any] | None
    by: str
    created_at: datetime

    @classmethod
    def of(cls, protection: Protection, level: Level, most: int | None = None) -> Self:
        actors: list[Actor] = []
        with suppress(CannotApply):
            actors = rule_of(protection).covered(level)
        return cls(
            id=protection.id,
            reason=protection.reason,
            actor_names=tuple(actor.name for actor in actors[:most]),
            actor_count=len(actors),
            selector=protection.selector,
            by=protection.by.get_username(),
            created_at=protection.created_at,
        )


class ProtectionAnswer(Wire):
    protection: ProtectionInfo


class ProtectionList(Wire):
    count: int
    protections: tuple[ProtectionInfo, ...]
