"""A chat as people read it: what was said, and one card for each session."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import Q
from pydantic import ValidationError

from planner.planning import Offer
from planner.wire.shapes import Wire
from sessions_app.chats import service as chats
from sessions_app.chats.models import Chat, Entry
from sessions_app.gate.models import Session
from sessions_app.gate.overview import Overview, overviews

PAGE_ENTRIES = 60


@dataclass(frozen=True)
class Message:
    at: datetime
    text: str
    from_user: bool
    offer: Offer | None = None
    choices: tuple[str, ...] = ()


class _Buttons(Wire):
    offer: Offer | None = None
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Card:
    at: datetime
    overview: Overview


@dataclass(frozen=True)
class Thread:
    items: tuple[Message | Card, ...] = ()
    earlier: UUID | None = None
    """What to pass as `before` for the page ahead of this one."""

    @property
    def cards(self) -> list[Overview]:
        return [item.overview for item in self.items if isinstance(item, Card)]


def read(chat: Chat, *, before: UUID | None = None) -> Thread:
    """The latest page of a chat. A session's milestones are left to its card."""
    entries = chats.latest(chat, PAGE_ENTRIES + 1, before=before)
    has_earlier = len(entries) > PAGE_ENTRIES
    entries = entries[-PAGE_ENTRIES:]
    # A session that needs no approval writes nothing until it ends, so it is found by its time.
    within = Q(created_at__gte=entries[0].created_at) if has_earlier else Q(pk__isnull=False)
    if before:
        within &= Q(created_at__lt=chat.entries.filter(uuid=before).values("created_at"))
    mentioned = Q(pk__in=set(filter(None, map(_session_of, entries))))
    sessions = Session.objects.filter(within | mentioned, plan__chat=chat)
    newest = sessions.order_by("-created_at").values("pk")[:PAGE_ENTRIES]
    cards = {
        overview.session.pk: Card(overview.session.created_at, overview)
        for overview in overviews(Session.objects.filter(pk__in=newest).order_by("created_at"))
        if overview.steps
    }
    messages = [_message(entry) for entry in entries if _session_of(entry) not in cards]
    return Thread(_merged(messages, list(cards.values())), entries[0].uuid if has_earlier else None)


def _merged(messages: list[Message], cards: list[Card]) -> tuple[Message | Card, ...]:
    """Messages keep their stored order, even where the clock has jumped."""
    items: list[Message | Card] = []
    for message in messages:
        while cards and cards[0].at < message.at:
            items.append(cards.pop(0))
        items.append(message)
    return (*items, *cards)


def _message(entry: Entry) -> Message:
    payload = entry.payload or {}
    text, role = payload.get("typedText") or payload.get("displayText"), payload.get("displayRole")
    buttons = _Buttons()
    with suppress(ValidationError):  # a client's own entry may have any shape
        buttons = _Buttons.model_validate(payload)
    return Message(
        at=entry.created_at,
        text=text if isinstance(text, str) and text.strip() else entry.summary,
        from_user=role == "user" if role else entry.kind == Entry.Kind.ASKED,
        offer=buttons.offer,
        choices=buttons.choices,
    )


def _session_of(entry: Entry) -> UUID | None:
    """Clients post entries of their own, so a payload may have any shape."""
    try:
        return UUID(str((entry.payload or {})["decision"]["sessionId"]))
    except (KeyError, TypeError, ValueError):
        return None
