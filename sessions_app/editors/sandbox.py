"""The built-in editor. Its level is the registered one, so a batch is a single transaction."""

import logging
from uuid import UUID

from planner.scene.level import CannotApply
from planner.scene.preview import compare
from sessions_app.editors import registry, work
from sessions_app.editors.models import SANDBOX
from sessions_app.gate.ledger import Ledger, opened
from sessions_app.gate.sessions import NEXT_ROUTE
from sessions_app.gate.wire import Result

_logger = logging.getLogger(__name__)


def run_ready() -> None:
    for session_id in work.ready_sessions(SANDBOX):
        try:
            run(session_id)
        except Exception:  # one broken session must not hold up those behind it
            _logger.exception("The sandbox could not run session %s", session_id)


def run(session_id: UUID) -> None:
    with opened(session_id, by=None, route=NEXT_ROUTE) as ledger:
        while batch := work.claim(ledger):
            _execute(ledger, batch)


def _execute(ledger: Ledger, batch: work.Batch) -> None:
    before = registry.level_of(registry.locked(SANDBOX))
    after = before.copy()
    for index, action in batch.actions.items():
        try:
            action.params.apply(after)
        except CannotApply as reason:
            work.finish(ledger, [Result(action_index=index, ok=False, message=str(reason))])
            return
    changes = compare(before, after)
    work.finish(
        ledger,
        [Result(action_index=index, ok=True, message="Applied.") for index in batch.actions],
        actors=[change.after for change in changes if change.after],
        removed=[change.actor.name for change in changes if not change.after],
    )
