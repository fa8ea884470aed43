"""The record of what agents and the resolver announce."""

from typing import Any, cast

from django.contrib.auth.models import User
from django.db.models import QuerySet

from orchestration.agents.models import AgentEvent
from sessions_app.callers import Caller


def emit(
    event_type: str, data: dict[str, Any], *, by: Caller, task_id: str | None = None
) -> AgentEvent:
    return AgentEvent.objects.create(
        event_type=event_type, data=data, task_id=task_id or "", owner=cast(User, by)
    )


def visible_to(caller: Caller) -> QuerySet[AgentEvent]:
    if caller.has_perm("orchestration.view_agentevent"):
        return AgentEvent.objects.all()
    return AgentEvent.objects.filter(owner=cast(User, caller))
