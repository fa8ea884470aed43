"""Stored avatars. Each intent is one transaction, so the rules hold across processes."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from rest_framework.exceptions import APIException

from avatar.models import DEFAULT, Avatar, IntentRecord
from avatar.mood import Intent, Mood, apply, direct_intent, feeling
from avatar.speech import LONGEST, Speech
from avatar.wire import LookChange, NewAvatar

__all__ = [
    "DEFAULT",
    "Answer",
    "Taken",
    "create",
    "everyone",
    "find",
    "locked",
    "now",
    "outcomes",
    "push",
    "push_locked",
    "say",
    "set_look",
    "set_mood",
]

MAX_AVATARS = 1000
KEPT_OUTCOMES = 100


class Answer(NamedTuple):
    accepted: bool
    reason: str
    avatar: Avatar

    @property
    def shown_at(self) -> int:
        """An accepted intent is shown as it landed, without the decay while it was saved."""
        return self.avatar.state.at if self.accepted else now()


class Taken(APIException):
    status_code = 409


def now() -> int:
    return time.time_ns() // 1_000_000


def create(avatar_id: str, name: str | None = None) -> Avatar:
    new = NewAvatar(id=avatar_id, name=name)
    if everyone().count() >= MAX_AVATARS:
        raise ValidationError(f"There are {MAX_AVATARS} avatars already; delete one in the admin.")
    avatar, created = Avatar.objects.get_or_create(id=new.id, defaults={"name": new.name or new.id})
    if not created:
        raise Taken(f"There is already an avatar {new.id}; choose another id.")
    return avatar


def everyone() -> QuerySet[Avatar]:
    find(DEFAULT)
    return Avatar.objects.all()


def find(avatar_id: str) -> Avatar:
    return _one(Avatar.objects.all(), avatar_id)


def push(avatar_id: str, intent: Intent) -> Answer:
    with locked(avatar_id) as (avatar, at):
        return push_locked(avatar, intent, at)


def set_mood(avatar_id: str, mood: Mood, intensity: float | None = None) -> Answer:
    with locked(avatar_id) as (avatar, at):
        return push_locked(avatar, direct_intent(avatar.state, mood, intensity, at), at)


def say(avatar_id: str, text: str) -> Speech:
    """Start a line, in place of any that is under way. The mood is untouched."""
    speech = Speech(text[:LONGEST], now())
    Avatar.objects.filter(pk=avatar_id).update(said=speech.text, said_at=speech.at)
    return speech


def set_look(avatar_id: str, change: LookChange) -> Avatar:
    with locked(avatar_id) as (avatar, _):
        avatar.chosen_look |= change.model_dump(mode="json", by_alias=False, exclude_none=True)
        avatar.save(update_fields=["chosen_look"])
    return avatar


def outcomes(avatar_id: str) -> list[IntentRecord]:
    """The audit trail, newest first."""
    return list(find(avatar_id).intents.all())


@contextmanager
def locked(avatar_id: str) -> Iterator[tuple[Avatar, int]]:
    """The avatar and the time. The clock is read after the lock is won, so times are in order."""
    with transaction.atomic():
        yield _one(Avatar.objects.select_for_update(), avatar_id), now()


def push_locked(avatar: Avatar, intent: Intent, at: int) -> Answer:
    """`push`, for a caller that is inside `locked`."""
    old, intent = avatar.state, intent.clamped()
    state, outcome = apply(old, intent, at)
    if state != old:
        avatar.state = state
        avatar.save(update_fields=["stored_state"])
    result = feeling(state, at)
    avatar.intents.create(
        source=intent.source,
        mood=intent.mood[:40],
        intensity=intent.intensity,
        confidence=intent.confidence,
        accepted=outcome.accepted,
        reason=outcome.reason,
        resulting_mood=result.mood,
        resulting_intensity=result.intensity,
        created_at=datetime.fromtimestamp(at / 1000, UTC),
    )
    IntentRecord.objects.filter(pk__in=avatar.intents.values("pk")[KEPT_OUTCOMES:]).delete()
    return Answer(*outcome, avatar)


def _one(avatars: QuerySet[Avatar], avatar_id: str) -> Avatar:
    avatar_id = avatar_id.lower()
    if avatar_id == DEFAULT:
        return avatars.get_or_create(id=DEFAULT, defaults={"name": "Assistant"})[0]
    # PostgreSQL refuses to compare with a NUL.
    if avatar_id.isprintable() and (avatar := avatars.filter(id=avatar_id).first()):
        return avatar
    raise Http404(f"There is no avatar {avatar_id[:64]}; POST /v1/avatars creates one.")
