"""The arguments and answers of the level's MCP tools."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self
from uuid import UUID

from pydantic import Field, WithJsonSchema, model_validator

from planner.scene.changes import Change, Difference
from planner.scene.commands import Risk
from planner.scene.plan import Action
from planner.scene.reference import proposal_schema
from planner.wire.shapes import Flag, Integer, Number, Strict, Text, Wire
from sessions_app.gate.wire import OverLimitChoice, SessionAnswer
from sessions_app.levels.models import SANDBOX

MAX_PAGE = 200
MAX_WAIT_SECONDS = 300
_CHANGES_SHOWN = 100

AssetKind = Literal["mesh", "material", "class"]
_Filter = Annotated[str, Field(max_length=500)]
_SOME = Field(min_length=1)


class Page(Strict):
    limit: Annotated[Integer, Field(ge=1)] = 50
    """At most 200 are given."""
    offset: Annotated[Integer, Field(ge=0)] = 0


class InEditor(Strict):
    editor_id: Annotated[Text, Field(max_length=100)] = SANDBOX
    """From list_editors. The sandbox is a sample level, not the user's."""


class ActorQuery(Page, InEditor):
    query: _Filter = ""
    """Words that must all occur in the name, label, class, tags, folder or mesh."""
    actor_class: _Filter = ""
    """A whole class name, such as PointLight."""
    tag: _Filter = ""
    folder: _Filter = ""
    """An Outliner folder, with those inside it."""
    selected: Flag = False
    """Only what is selected in the editor."""
    components: Flag = False
    """Also give each actor's components, meshes and materials."""


class AssetQuery(Page, InEditor):
    query: _Filter = ""
    """Words that must all occur in the path."""
    kind: AssetKind | None = None


class Limited(Strict):
    over_limit: OverLimitChoice = "ask"
    """With ask, an edit that passes a limit is kept whole and waits for a person."""


class Request(InEditor, Limited):
    prompt: Text
    """Such as "move the crates up 50". It stands alone: there is no earlier conversation."""
    selection: tuple[Text, ...] = ()
    """Names of the actors that "it" and "these" mean. The default is the editor's selection."""


class Actions(InEditor, Limited):
    actions: Annotated[list[Annotated[Action, WithJsonSchema(proposal_schema())]], _SOME]
    """Run in order. Name targets in actorNames. "new:1" is the first actor that they create."""
    title: Annotated[Text, Field(max_length=2000)] = "Proposed actions"
    """Why, in one line, for the person who approves."""


class Rehearsal(InEditor, Limited):
    prompt: Text | None = None
    selection: tuple[Text, ...] = ()
    """With a prompt, as in plan_request."""
    actions: (
        Annotated[list[Annotated[Action, WithJsonSchema({"type": "object"})]], _SOME] | None
    ) = None
    """As in propose_actions."""
    session_id: UUID | None = None

    @model_validator(mode="after")
    def _has_one_subject(self) -> Self:
        if sum(map(bool, (self.prompt, self.actions, self.session_id))) != 1:
            raise ValueError("send exactly one of prompt, actions and sessionId")
        return self


class OneSession(Strict):
    session_id: UUID


class Undo(OneSession, Limited):
    pass


class Wait(OneSession):
    timeout_seconds: Annotated[Number, Field(ge=0, le=MAX_WAIT_SECONDS)] = 25


class Found(Wire):
    editor_id: str
    map_name: str | None
    total: int
    """How many match, on all pages."""
    count: int
    has_more: bool
    next_offset: int | None


class FoundActors(Found):
    actors: list[dict[str, Any]]


class Asset(Wire):
    kind: AssetKind
    path: str


class FoundAssets(Found):
    assets: list[Asset]


class ActorChange(Wire):
    name: str | None
    """A new actor has none until the editor has made it."""
    label: str
    change: Literal["add", "modify", "delete"]
    values: list[Difference]


class Preview(Wire):
    actors_changed: int
    changes: list[ActorChange]
    """The first hundred."""

    @classmethod
    def of(cls, changes: Sequence[Change], created: Sequence[str] = ()) -> Self:
        shown = [
            ActorChange(
                name=each.actor.name if each.before or each.actor.name in created else None,
                label=each.actor.title,
                change="add" if not each.before else "modify" if each.after else "delete",
                values=each.differences(),
            )
            for each in changes[:_CHANGES_SHOWN]
        ]
        return cls(actors_changed=len(changes), changes=shown)


class Forecast(Wire):
    editor_id: str
    summary: str
    steps: tuple[str, ...]
    actions: tuple[Action, ...]
    """As the editor would get them."""
    risk: Risk
    needs_approval: bool
    denial: str | None
    assistant_text: str | None
    preview: Preview


class SessionReport(SessionAnswer):
    editor_id: str | None
    risk: Risk
    preview: Preview
    """What will change, or once the session has ended, what did or would have."""
    url: str
    """The session's page, where a person approves or rejects it."""
    advice: str | None
    tool_result: dict[str, Any] | None = None
    """For call_tool: the tool's own answer, once it has run."""
