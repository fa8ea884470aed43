"""Asks a connected editor something, and waits for its answer.

A question is a row, which the editor's claim carries to it from whichever process holds that poll.
"""

import time
from collections.abc import Mapping
from datetime import timedelta
from enum import StrEnum
from typing import Any
from uuid import UUID

from django.db import connection
from django.db.models import OuterRef, Q, QuerySet
from django.dispatch import Signal
from django.utils import timezone

from planner import connections
from sessions_app.levels.models import Editor, Question

question_asked = Signal()

_LOOK_SECONDS = 0.04


class Kind(StrEnum):
    MEASURE = "measure"
    SCREENSHOT = "screenshot"


class NoAnswer(Exception):
    """The message says why, in words for people."""


_VERBS = {Kind.MEASURE: "measure anything", Kind.SCREENSHOT: "take a screenshot"}


def obstacle(editor: Editor, kind: Kind) -> str:
    """Why the editor cannot be asked, if it cannot."""
    if editor.is_sandbox:
        return f"The sandbox has no engine, so it cannot {_VERBS[kind]}."
    if kind not in editor.answers:
        return f"The plugin in {editor} cannot {_VERBS[kind]}. Run callboard install-plugin again."
    return "" if editor.connected else f"{editor} is not connected."


def ask(editor: Editor, kind: Kind, params: Mapping[str, Any], *, seconds: float) -> dict[str, Any]:
    """The editor's answer. Raises NoAnswer."""
    if reason := obstacle(editor, kind):
        raise NoAnswer(reason)
    if connection.in_atomic_block:
        raise RuntimeError("An editor cannot see a question until its transaction ends.")
    now, deadline = timezone.now(), time.monotonic() + seconds
    Question.objects.filter(expires_at__lt=now - timedelta(minutes=1)).delete()  # left by a crash
    asked = Question.objects.create(
        editor=editor, kind=kind, params=params, expires_at=now + timedelta(seconds=seconds)
    )
    row = Question.objects.filter(pk=asked.pk)
    try:
        question_asked.send(Question)
        while (given := row.values_list("answer", flat=True).first()) is None:
            if time.monotonic() > deadline:
                raise NoAnswer(f"{editor} did not answer within {seconds:g} seconds.")
            connections.sleep(_LOOK_SECONDS)
    finally:
        row.delete()
    if error := given.get("error"):
        raise NoAnswer(error)
    return dict(given)


def waiting(editor_id: str | OuterRef, claim_id: str) -> QuerySet[Question]:
    """Those that no other claim has carried. A repeated claim gets its own again."""
    mine = Question.objects.filter(Q(claim="") | Q(claim=claim_id), editor__pk=editor_id)
    return mine.filter(answer__isnull=True, expires_at__gt=timezone.now())


def hand_over(editor: Editor, claim_id: str) -> list[Question]:
    found = list(waiting(editor.pk, claim_id))
    Question.objects.filter(pk__in=[question.pk for question in found]).update(claim=claim_id)
    return found


def answer(editor: Editor, question_id: UUID, given: Mapping[str, Any]) -> bool:
    """Whether anyone was still waiting for it. The first answer counts."""
    unanswered = Question.objects.filter(editor=editor, pk=question_id, answer__isnull=True)
    return bool(unanswered.update(answer=given))
