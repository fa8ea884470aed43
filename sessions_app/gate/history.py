"""A chat's earlier plans, which give "it", "again" and "undo that" their meaning."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any, cast, overload

from django.db.models import Count, OuterRef, Q, Subquery

from planner.scene.scene import Turn
from planner.scene.undo import OWN_UNDO
from sessions_app.chats.models import Chat, Entry
from sessions_app.gate.baseline import Baseline
from sessions_app.gate.machine import State, Status
from sessions_app.gate.models import Session, StoredPlan
from sessions_app.levels.models import Editor

PLAN_ROUTE = "/v1/task/plan"
UNDO_ROUTE = "/v1/session/undo"
_APPLY_ROUTE = "/v1/task/apply"
_REMEMBERED = 30
_TROUBLE = re.compile(r"\b(fail|error|cancel|reject|skip)", re.IGNORECASE)


class History(Sequence[Turn]):
    """Newest first. Most requests never look back, so nothing is read until one does."""

    def __init__(self, chat: Chat, editor: Editor | None = None) -> None:
        self._chat, self._editor = chat, editor
        self._turns: dict[int, Turn] = {}

    @cached_property
    def _ids(self) -> list[int]:
        # What was done in one editor's level says nothing of another's.
        plans = self._chat.plans.filter(editor=self._editor).order_by("-id")
        return list(plans.values_list("id", flat=True)[:_REMEMBERED])

    def __len__(self) -> int:
        return len(self._ids)

    @overload
    def __getitem__(self, index: int) -> Turn: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Turn]: ...
    def __getitem__(self, index: int | slice) -> Turn | Sequence[Turn]:
        if isinstance(index, slice):
            return [self[position] for position in range(len(self))[index]]
        if index not in self._turns:
            succeeded = Q(session__actions__state=State.SUCCEEDED)
            plans = StoredPlan.objects.select_related("session")
            ran = Count("session__actions", filter=succeeded)
            counts = StoredPlan.objects.filter(pk=OuterRef("pk")).annotate(ran=ran).values("ran")
            plan = plans.annotate(ran=Subquery(counts)).get(pk=self._ids[index])
            self._turns[index] = turn_of(plan, getattr(plan, "session", None), plan.ran)
        return self._turns[index]


def turn_of(plan: StoredPlan, session: Session | None, ran: int) -> Turn:
    """`ran` is how many of the session's actions have succeeded."""
    return Turn(
        prompt=plan.prompt,
        actions=plan.all_actions,
        before=plan.level_before(),
        selection=tuple(plan.selection),
        asked=plan.asked,
        outcome=cast(Any, plan.outcome),
        created=tuple(plan.created_actors),
        ran=ran if session else None,
        changes=Baseline(session).changes if session and session.editor_id else None,
        is_undo=plan.route == UNDO_ROUTE,
        obstacle=_obstacle(plan, session),
        session_id=session.id if session else None,
    )


def _obstacle(plan: StoredPlan, session: Session | None) -> str:
    if session is None:
        partly = plan.outcome == StoredPlan.Outcome.PARTLY_APPLIED
        return "That edit was only partly applied, so I cannot tell what to take back." * partly
    if session.status in (Status.READY, Status.WAITING) or session.claimed_until:
        return "The session has not ended. Let it finish or reject it, then undo it."
    if session.differences:
        return f"Its result differed from the preview, so reversing the plan would too. {OWN_UNDO}"
    begun = session.undone_by.filter(undone=False).exclude(
        plan__outcome=StoredPlan.Outcome.NOT_APPLIED
    )
    # With a registered editor the values tell whether an undo has begun; with the stock plugin not.
    if session.undone or (session.editor_id is None and begun.exists()):
        return "This has already been undone."
    return ""


def note_outcome(entry: Entry, **_: object) -> None:
    """In Chat mode the plugin runs a plan by itself, and newer versions then post how it went."""
    if entry.route != _APPLY_ROUTE:
        return
    plan = entry.chat.plans.only("route", "outcome", "summary").order_by("id").last()
    if plan and plan.route == PLAN_ROUTE and plan.outcome == StoredPlan.Outcome.UNKNOWN:
        # The report is free text. Any sign of trouble is enough not to build an undo on it.
        said = f"{entry.summary} {(entry.payload or {}).get('displayText', '')}"
        troubled = _TROUBLE.search(said.replace(plan.summary, ""))
        outcome = StoredPlan.Outcome.PARTLY_APPLIED if troubled else StoredPlan.Outcome.APPLIED
        StoredPlan.objects.filter(pk=plan.pk).update(outcome=outcome)
