"""One player's state with one character, as a game saves and loads it."""

from datetime import datetime
from typing import Annotated, Literal

from django.utils import timezone
from pydantic import AwareDatetime, ConfigDict, Field, StringConstraints

from planner.wire.shapes import Flag, Integer, Strict, Wire
from social import relationships
from social.entries import Name, Score
from social.escalation import Tone
from social.models import Action, Character, Message, ScoreChange

KEPT = 200

_Key = Annotated[str, StringConstraints(max_length=200)]
_Words = Annotated[str, StringConstraints(max_length=100_000)]
_Time = Annotated[
    AwareDatetime,
    Field(
        ge=datetime.fromisoformat("2000-01-01T00:00Z"),
        le=datetime.fromisoformat("2500-01-01T00:00Z"),
    ),
]


class _Row(Strict):
    model_config = ConfigDict(from_attributes=True)

    created_at: _Time


class SavedMessage(_Row):
    sender: Literal["user", "character"]
    text: _Words
    tone: Tone | Literal[""] = ""
    request: _Key = ""
    refused: Flag = False
    granted: Flag = False
    example: _Key = ""


class SavedAction(_Row):
    level: Annotated[Integer, Field(ge=1, le=3)] | None = None
    request: _Key = ""
    content: _Words = ""
    reason: _Words = ""


class SavedChange(_Row):
    reason: Annotated[str, StringConstraints(max_length=40)]
    delta: Annotated[Integer, Field(ge=-200, le=200)]
    score: Score
    note: _Key = ""


class PlayerState(Strict):
    """Lists are newest first. A game need not look inside."""

    saved_at: _Time | None = None
    """Loading moves every time on by the time since this, so that none passes in a save."""
    score: Score = 0
    scored_at: _Time | None = None
    interactions: Annotated[Integer, Field(ge=0, le=10**9)] = 0
    last_interaction_at: _Time | None = None
    pending: Annotated[tuple[Name, ...], Field(max_length=2)] = ()
    messages: Annotated[tuple[SavedMessage, ...], Field(max_length=KEPT)] = ()
    actions: Annotated[tuple[SavedAction, ...], Field(max_length=KEPT)] = ()
    changes: Annotated[tuple[SavedChange, ...], Field(max_length=KEPT)] = ()


class SavedPlayer(Wire):
    state: PlayerState


def save(character: Character, user_id: str) -> PlayerState:
    if relationships.existing(character, user_id) is None:
        return PlayerState(saved_at=timezone.now())
    with relationships.locked(character, user_id) as (known, now):
        return PlayerState(
            saved_at=now,
            score=known.score,
            scored_at=known.scored_at,
            interactions=known.interactions,
            last_interaction_at=known.last_interaction_at,
            pending=known.pending,
            messages=tuple(map(SavedMessage.model_validate, known.messages.defer("vector")[:KEPT])),
            actions=tuple(map(SavedAction.model_validate, known.actions.all()[:KEPT])),
            changes=tuple(map(SavedChange.model_validate, known.changes.all()[:KEPT])),
        )


def load(character: Character, user_id: str, state: PlayerState) -> None:
    """Replace all that the character knows of the player."""
    with relationships.locked(character, user_id) as (known, now):

        def moved(time: datetime | None) -> datetime:
            return min(now, time + (now - (state.saved_at or now))) if time else now

        known.score, known.interactions = state.score, state.interactions
        known.scored_at, known.pending = moved(state.scored_at), list(state.pending)
        known.last_interaction_at = state.last_interaction_at and moved(state.last_interaction_at)
        known.save()
        tables = {Message: state.messages, Action: state.actions, ScoreChange: state.changes}
        for model, rows in tables.items():
            table = model._default_manager
            table.filter(relationship=known).delete()
            table.bulk_create(
                model(relationship=known, **dict(row) | {"created_at": moved(row.created_at)})
                for row in reversed(rows)
            )
