"""Hands batches to an editor in another process, each at most once, and takes their results."""

import threading
import time
from collections.abc import Callable
from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import Http404
from django.utils import timezone

from planner.scene.actors import loaded_actors
from planner.scene.level import Level
from planner.scene.preview import addressed
from sessions_app.delivery import presence, work
from sessions_app.delivery.wire import Batch, BatchAction, BatchResult, ClaimRequest, Outcome
from sessions_app.gate import freshness, machine, outcomes, steps
from sessions_app.gate.locking import Kind, LockedSession, lock_session
from sessions_app.gate.machine import State
from sessions_app.gate.models import Claim
from sessions_app.gate.wire import Decision, Result
from sessions_app.levels import store
from sessions_app.levels.models import Editor

CLAIM_ROUTE = "/v1/editors/claim"
RESULTS_ROUTE = "/v1/editors/results"
MAX_WAITING = 48

_LOOK_SECONDS = 0.5
_seats = threading.BoundedSemaphore(MAX_WAITING)


def claim(editor: Editor, request: ClaimRequest, hung_up: Callable[[], bool]) -> Batch | None:
    """Wait for a batch, holding no transaction. With every seat taken, look once and pause."""
    poll = presence.arrive(editor, request.wait_seconds)
    seated = _seats.acquire(blocking=False)
    patience = request.wait_seconds if seated else min(request.wait_seconds, _LOOK_SECONDS)
    deadline = time.monotonic() + patience
    try:
        while presence.is_current(editor, poll):
            if hung_up():  # work handed to nobody would end as a question for a person
                presence.leave(editor, poll)
                break
            if taken := _find(editor, request.claim_id) or _take(editor, request.claim_id):
                return _batch(taken)
            if (left := deadline - time.monotonic()) <= 0:
                break
            presence.wait(min(left, _LOOK_SECONDS))
    finally:
        if seated:
            _seats.release()
    return None


def settle(editor: Editor, result: BatchResult) -> Decision:
    """The first result for a claim counts. A repeat changes nothing."""
    taken = _find(editor, result.claim_id)
    if taken is None or taken.session_id != result.session_id:
        raise Http404(f"{editor} has no claim {result.claim_id} on session {result.session_id}.")
    with lock_session(taken.session_id, by=None, route=RESULTS_ROUTE) as locked:
        taken.refresh_from_db(fields=["outcome"])
        if taken.outcome:
            return locked.decision()
        if not _stands(taken, locked, State.CLAIMED, State.UNKNOWN):
            raise steps.Conflict("That claim has been settled without its result.")
        taken.outcome = result.outcome
        taken.save(update_fields=["outcome"])
        _OUTCOMES[result.outcome](locked, taken.indexes, result)
        return locked.decision()


def _find(editor: Editor, claim_id: str) -> Claim | None:
    return Claim.objects.filter(editor=editor, key=claim_id).first()


def _take(editor: Editor, claim_id: str) -> Claim | None:
    for session_id in work.ready_sessions(editor.id):
        if taken := _take_from(session_id, editor, claim_id):
            return taken
    return None


def _take_from(session_id: UUID, editor: Editor, claim_id: str) -> Claim | None:
    with lock_session(session_id, by=None, route=CLAIM_ROUTE) as locked:
        store.locked(editor.id)  # a repeat of this claim may be running on another thread
        if taken := _find(editor, claim_id):
            return taken
        if batch := work.claim(locked):
            return Claim.objects.create(
                editor=editor, key=claim_id, session=locked.session, indexes=list(batch.actions)
            )
    return None


def _stands(taken: Claim, locked: LockedSession, *states: State) -> bool:
    """Nobody has decided on its actions, and they have not been claimed again."""
    steps = locked.run.steps
    return (
        all(steps[index].state in states for index in taken.indexes)
        and not locked.session.claims.filter(id__gt=taken.id).exists()
    )


def _batch(taken: Claim) -> Batch | None:
    with lock_session(taken.session_id, by=None, route=CLAIM_ROUTE) as locked:
        session, plan = locked.session, locked.session.plan
        if not session.claimed_until or not _stands(taken, locked, State.CLAIMED):
            return None
        if (left := (session.claimed_until - timezone.now()).total_seconds()) <= 0:
            return None
        actions = {index: plan.action(index) for index in taken.indexes}
        return Batch(
            claim_id=taken.key,
            session_id=session.id,
            project=plan.project or taken.editor.project,
            map_name=plan.map_name,
            title=plan.summary,
            expires_in_seconds=round(left, 3),
            actions=tuple(
                BatchAction(index=index, command=action.command, params=action.dump()["params"])
                for index, action in actions.items()
            ),
            expected=tuple(
                Level(loaded_actors(session.expected)).excerpt(addressed(actions.values()))
            ),
        )


def _applied(locked: LockedSession, indexes: list[int], result: BatchResult) -> None:
    found = []
    if result.actors is None and not result.removed:
        outcomes.assume(locked, indexes)
    else:
        found = outcomes.read_back(locked, indexes, result.actors or (), result.removed)
    run, message = locked.run, result.message or "Applied."
    for index in indexes:
        run = steps.reported(run, Result(action_index=index, ok=True, message=message))
    locked.advance(run)
    outcomes.flag(locked, found)


def _failed(locked: LockedSession, indexes: list[int], result: BatchResult) -> None:
    index = indexes[0] if result.failed_index is None else result.failed_index
    if index not in indexes:
        raise ValidationError(f"failedIndex must be one of the batch's actions: {indexes}.")
    freshness.observe(locked, result.actors or (), result.removed)
    failure = Result(action_index=index, ok=False, message=result.message)
    locked.advance(steps.reported(locked.run, failure))


def _refused(locked: LockedSession, indexes: list[int], result: BatchResult) -> None:
    locked.advance(machine.release(locked.run), kind=Kind.RETURNED)
    freshness.fail(locked, steps.said(result.message) or "The editor refused, with no reason.")


def _stale(locked: LockedSession, indexes: list[int], result: BatchResult) -> None:
    locked.advance(machine.release(locked.run), kind=Kind.RETURNED)
    freshness.observe(locked, result.actors or (), result.removed)
    freshness.refresh(locked, doubted=indexes)


def _unknown(locked: LockedSession, indexes: list[int], result: BatchResult) -> None:
    freshness.observe(locked, result.actors or (), result.removed)
    message = steps.said(result.message)
    locked.advance(machine.expire_claim(locked.run, message), message)


_OUTCOMES = {
    Outcome.APPLIED: _applied,
    Outcome.FAILED: _failed,
    Outcome.REFUSED: _refused,
    Outcome.STALE: _stale,
    Outcome.UNKNOWN: _unknown,
}
