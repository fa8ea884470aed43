"""The bodies of the editor routes."""

from datetime import datetime
from typing import Annotated, Any, Self
from uuid import UUID

from django.conf import settings
from pydantic import Field, model_validator

from planner.scene.commands import COMMON
from planner.scene.level_file import LevelFile
from planner.scene.wire import Strict, Text, Wire
from sessions_app.editors.models import Editor


class LevelUpload(LevelFile):
    """A level file. What GET gave may be sent back as it is."""

    @model_validator(mode="before")
    @classmethod
    def _is_within_the_limit(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        actors, limit = data.get("actors"), settings.AGENT_MAX_LEVEL_ACTORS
        if isinstance(actors, list) and len(actors) > limit:
            raise ValueError(
                f"the level has {len(actors):,} actors, and the limit is {limit:,}"
                " (AGENT_MAX_LEVEL_ACTORS)"
            )
        return {key: value for key, value in data.items() if key != "ok"}


class AssetLists(Strict):
    actor_classes: tuple[Text, ...] = ()
    mesh_paths: tuple[Text, ...] = ()
    material_paths: tuple[Text, ...] = ()


class Registration(Wire):
    project: Annotated[Text, Field(max_length=500)]
    commands: Annotated[tuple[Text, ...], Field(max_length=500)] = tuple(sorted(COMMON))
    """What it can run. The default is the ten common commands."""
    level: LevelUpload | None = None
    """If absent, the level that it registered before stays."""
    assets: AssetLists | None = None
    """May also stand in the level, as they do in a level file."""


class EditorInfo(Wire):
    id: str
    project: str
    commands: tuple[str, ...]
    map_name: str | None
    revision: UUID
    updated_at: datetime

    @classmethod
    def of(cls, editor: Editor) -> Self:
        return cls(
            id=editor.id,
            project=editor.project,
            commands=editor.commands,
            map_name=editor.map_name or None,
            revision=editor.revision,
            updated_at=editor.updated_at,
        )


class EditorAnswer(Wire):
    editor: EditorInfo


class EditorList(Wire):
    count: int
    editors: tuple[EditorInfo, ...]
    has_more: bool
