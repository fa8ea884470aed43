"""What the chat routes read and answer."""

from datetime import UTC, datetime
from typing import Annotated, Any, Self
from uuid import UUID

from pydantic import BeforeValidator, Field, PlainSerializer, StringConstraints, model_validator

from planner.wire.paging import Offset, clamped
from planner.wire.shapes import Flag, Text, Wire
from sessions_app.chats.models import ROUTE_LENGTH, TITLE_LENGTH, Chat, Entry

# The plugin cannot page, so where it expects everything a page is larger than it could draw.
_LARGEST_PAGE = 10_000


def _in_milliseconds(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


Time = Annotated[datetime, PlainSerializer(_in_milliseconds)]
Title = Annotated[Text, StringConstraints(max_length=TITLE_LENGTH)]
PageSize = Annotated[int, clamped(1, _LARGEST_PAGE, default=_LARGEST_PAGE)]


class NewChat(Wire):
    title: Title | None = None


class ChatChange(Wire):
    title: Title | None = None
    archived: Flag | None = None

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if self.title is None and self.archived is None:
            raise ValueError("must have title, archived or both")
        return self


class NewEntry(Wire):
    route: Annotated[Text, StringConstraints(max_length=ROUTE_LENGTH)]
    summary: Annotated[Text, StringConstraints(max_length=500)]
    payload: dict[str, Any] | None = None


class ChatsQuery(Wire):
    include_archived: Annotated[bool, BeforeValidator(lambda value: value == "true")] = False
    q: str = Field("", max_length=200, pattern=r"^[^\x00]*$")
    """Words that must all be in the title or in summaries."""
    limit: PageSize = _LARGEST_PAGE
    offset: Offset = 0


class DetailsQuery(Wire):
    limit: PageSize = _LARGEST_PAGE
    before: UUID | None = None
    """Only entries older than the one with this id."""


class HistoryQuery(DetailsQuery):
    limit: Annotated[int, clamped(1, 200, default=100)] = 100


class ChatInfo(Wire):
    id: UUID
    title: str
    archived: bool
    created_at: Time
    updated_at: Time
    last_activity_at: Time

    @classmethod
    def of(cls, chat: Chat) -> Self:
        return cls.model_validate(chat, from_attributes=True)


class EntryInfo(Wire):
    id: UUID
    chat_id: UUID
    kind: Entry.Kind
    route: str
    summary: str
    provider: str | None = None
    model: str | None = None
    chat_type: str | None = None
    payload: dict[str, Any] | None = None
    created_at: Time

    @classmethod
    def of(cls, entry: Entry) -> Self:
        return cls(
            id=entry.uuid,
            chat_id=entry.chat_id,
            kind=Entry.Kind(entry.kind),
            route=entry.route,
            summary=entry.summary,
            provider=entry.provider or None,
            model=entry.model or None,
            chat_type=entry.chat_type or None,
            payload=entry.payload,
            created_at=entry.created_at,
        )


class ChatReply(Wire):
    chat: ChatInfo


class ArchivedReply(Wire):
    ok: bool = True


class DetailReply(Wire):
    detail: EntryInfo


class _Page(Wire):
    count: int
    has_more: bool


class ChatsReply(_Page):
    chats: list[ChatInfo]


class HistoryReply(_Page):
    history: list[EntryInfo]


class DetailsReply(_Page):
    details: list[EntryInfo]
