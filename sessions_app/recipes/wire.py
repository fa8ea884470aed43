"""The bodies of the recipe routes. A recipe file is the body that makes the recipe again."""

from datetime import datetime
from typing import Annotated, Any, Self
from uuid import UUID

from pydantic import Field, model_validator

from planner.modes import Mode
from planner.scene.plan import Action
from planner.wire.shapes import Strict, Text, Wire
from sessions_app.levels.models import SANDBOX
from sessions_app.levels.wire import Names
from sessions_app.recipes.commands import MAX_COMMANDS, takes_targets
from sessions_app.recipes.models import Recipe
from sessions_app.recipes.store import MAX_DESCRIPTION, MAX_NAME

_Commands = Annotated[tuple[Action, ...], Field(min_length=1, max_length=MAX_COMMANDS)]


class Naming(Strict):
    name: Annotated[Text, Field(max_length=MAX_NAME)]


class RecipeFile(Naming):
    description: Annotated[str, Field(max_length=MAX_DESCRIPTION)] = ""
    commands: _Commands | None = None
    """In them, $target stands for the actors that it is run on."""

    @classmethod
    def of(cls, recipe: Recipe) -> "RecipeFile":
        return RecipeFile(
            name=recipe.name, description=recipe.description, commands=tuple(recipe.actions)
        )


class NewRecipe(RecipeFile):
    """Made of past sessions, or else imported. What the export gave may be sent as it is."""

    session_ids: (
        Annotated[tuple[UUID, ...], Field(min_length=1, max_length=MAX_COMMANDS)] | None
    ) = None

    @model_validator(mode="before")
    @classmethod
    def _without_the_envelope(cls, data: Any) -> Any:
        return {k: v for k, v in data.items() if k != "ok"} if isinstance(data, dict) else data

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.commands is None) == (self.session_ids is None):
            raise ValueError("send exactly one of commands and sessionIds")
        return self


class RecipeRun(Strict):
    editor_id: Text = SANDBOX
    actor_names: Names = ()
    """Its targets. The default is the editor's selection."""
    mode: Mode = Mode.CHAT


class RecipeInfo(Wire):
    id: UUID
    name: str
    description: str
    command_count: int
    takes_targets: bool
    created_at: datetime

    @classmethod
    def of(cls, recipe: Recipe) -> Self:
        return cls(
            id=recipe.id,
            name=recipe.name,
            description=recipe.description,
            command_count=len(recipe.commands),
            takes_targets=takes_targets(recipe.actions),
            created_at=recipe.created_at,
        )


class RecipeAnswer(Wire):
    recipe: RecipeInfo


class RecipeList(Wire):
    count: int
    recipes: tuple[RecipeInfo, ...]
    has_more: bool
