"""The built-in editor. Its level is the registered one, so a batch is a single transaction."""

import logging
from uuid import UUID

from planner.scene.level import CannotApply
from planner.scene.preview import compare
from sessions_app.delivery import work
from sessions_app.gate.locking import LockedSession, lock_session
from sessions_app.gate.steps import NEXT_ROUTE
from sessions_app.gate.wire import Result
from sessions_app.levels import store
from sessions_app.levels.models import SANDBOX

_logger = logging.getLogger(__name__)


def run_ready() -> None:
    for session_id in work.ready_sessions(SANDBOX):
        try:
            run(session_id)
        except Exception:  # one broken session must not hold up those behind it
            _logger.exception("The sandbox could not run session %s", session_id)


def run(session_id: UUID) -> None:
    with lock_session(session_id, by=None, route=NEXT_ROUTE) as locked:
        while batch := work.claim(locked):
            _execute(locked, batch)


def _execute(locked: LockedSession, batch: work.Batch) -> None:
    before = store.level_of(store.locked(SANDBOX))
    after = before.copy()
    for index, action in batch.actions.items():
        try:
            action.params.apply(after)
        except CannotApply as reason:
            work.finish(locked, [Result(action_index=index, ok=False, message=str(reason))])
            return
    changes = compare(before, after)
    work.finish(
        locked,
        [Result(action_index=index, ok=True, message="Applied.") for index in batch.actions],
        actors=[change.after for change in changes if change.after],
        removed=[change.actor.name for change in changes if not change.after],
    )
