"""A chat's earlier plans, which give "it", "again" and "undo that" their meaning."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any, cast, overload

from planner.scene.scene import Turn
from sessions_app.chats.models import Chat, Entry
from sessions_app.gate.models import StoredPlan
from sessions_app.levels.models import Editor

PLAN_ROUTE = "/v1/task/plan"
_APPLY_ROUTE = "/v1/task/apply"
_REMEMBERED = 30
_TROUBLE = re.compile(r"\b(fail|error|cancel|reject|skip)", re.IGNORECASE)


class History(Sequence[Turn]):
    """Newest first. Most requests never look back, so nothing is read until one does."""

    def __init__(self, chat: Chat, editor: Editor | None = None) -> None:
        self._chat, self._editor = chat, editor
        self._turns: dict[int, Turn] = {}

    @cached_property
    def _plans(self) -> list[StoredPlan]:
        # What was done in one editor's level says nothing of another's.
        plans = self._chat.plans.filter(editor=self._editor)
        return list(plans.defer("outline").order_by("-id")[:_REMEMBERED])

    def __len__(self) -> int:
        return len(self._plans)

    @overload
    def __getitem__(self, index: int) -> Turn: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Turn]: ...
    def __getitem__(self, index: int | slice) -> Turn | Sequence[Turn]:
        if isinstance(index, slice):
            return [self[position] for position in range(len(self))[index]]
        if index not in self._turns:
            self._turns[index] = _turn(self._plans[index])
        return self._turns[index]


def _turn(plan: StoredPlan) -> Turn:
    return Turn(
        prompt=plan.prompt,
        actions=plan.all_actions(),
        before=plan.level_before(),
        selection=tuple(plan.selection),
        asked=plan.asked,
        outcome=cast(Any, plan.outcome),
        created=tuple(plan.created_actors),
    )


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
