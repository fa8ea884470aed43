"""The built-in editor. Its level is the registered one, so a batch is a single transaction."""

import logging
from uuid import UUID

from planner.scene.commands.editor import Select
from planner.scene.level import CannotApply
from sessions_app.delivery import claims
from sessions_app.gate import results
from sessions_app.gate.locking import LockedSession, lock_session
from sessions_app.gate.results import Outcome, Report
from sessions_app.gate.steps import NEXT_ROUTE
from sessions_app.levels import store
from sessions_app.levels.models import SANDBOX

_MOST_AT_ONCE = 100

_logger = logging.getLogger(__name__)


def run_ready() -> None:
    """Oldest first, as a real editor claims them."""
    for session_id in claims.ready_sessions(SANDBOX).values_list("id", flat=True)[:_MOST_AT_ONCE]:
        try:
            _run(session_id)
        except Exception:  # one broken session must not hold up those behind it
            _logger.exception("The sandbox could not run session %s", session_id)


def _run(session_id: UUID) -> None:
    with lock_session(session_id, by=None, route=NEXT_ROUTE) as locked:
        while indexes := claims.take(locked):
            results.take(locked, _execute(locked, indexes))


def _execute(locked: LockedSession, indexes: list[int]) -> Report:
    plan, level = locked.session.plan, store.level_of(locked.editor).copy()
    level.created = list(plan.created_actors)
    for index in indexes:
        try:
            plan.all_actions[index].params.apply(level)
        except CannotApply as reason:
            return Report([index], Outcome.FAILED, str(reason))
    for command in (plan.all_actions[index].params for index in indexes):
        if isinstance(command, Select):
            store.select(locked.editor, (a.name for n in command.names() for a in level.find(n)))
    locked.editor.next_number = level.next_number
    changes = level.take_changes()
    return Report(
        indexes,
        Outcome.APPLIED,
        "Applied.",
        actors=[change.after for change in changes if change.after],
        removed=[change.actor.name for change in changes if not change.after],
        created=level.created[len(plan.created_actors) :],
    )
