"""Hands batches of approved actions to editors, each at most once, and takes their results."""

import threading
import time
from collections.abc import Callable
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import Http404
from django.utils import timezone

from planner.scene.compare import TOLERANCES
from sessions_app.delivery import presence
from sessions_app.delivery.wire import Batch, BatchAction, BatchResult, ClaimRequest
from sessions_app.gate import freshness, machine, results, steps
from sessions_app.gate.locking import LockedSession, lock_session
from sessions_app.gate.machine import State, Status
from sessions_app.gate.models import Claim, Session
from sessions_app.gate.results import Outcome, Report
from sessions_app.gate.wire import Decision
from sessions_app.levels.models import Editor

CLAIM_ROUTE = "/v1/editors/claim"
RESULTS_ROUTE = "/v1/editors/results"
MAX_WAITING = 48

_LOOK_SECONDS = 0.5
_seats = threading.BoundedSemaphore(MAX_WAITING)


def ready_sessions(editor_id: str | OuterRef) -> QuerySet[Session]:
    """Oldest first."""
    ready = Session.objects.filter(status=Status.READY, editor__pk=editor_id, claimed_until=None)
    return ready.order_by("created_at")


def take(locked: LockedSession) -> list[int]:
    """Claim the session's ready actions, unless the level has changed under them."""
    freshness.refresh(locked)
    if indexes := machine.claimable(locked.run):
        lease = timedelta(seconds=settings.AGENT_CLAIM_TIMEOUT)
        locked.session.claimed_until = timezone.now() + lease
        locked.advance(machine.claim(locked.run))
    return indexes


def claim(editor: Editor, request: ClaimRequest, hung_up: Callable[[], bool]) -> Batch | None:
    """Wait for a batch, holding no transaction.

    If 48 polls are waiting already, check once and return within half a second.
    """
    poll = presence.arrive(editor, request.wait_seconds)
    seated = _seats.acquire(blocking=False)
    patience = request.wait_seconds if seated else min(request.wait_seconds, _LOOK_SECONDS)
    deadline = time.monotonic() + patience
    try:
        while news := _look(editor, poll, request.claim_id):
            repeated, ready = news
            if hung_up():  # work handed to nobody would end as a question for a person
                presence.leave(editor, poll)
                break
            if repeated:
                return _again(repeated, request.claim_id)
            if ready and (batch := _first_time(ready, poll, request.claim_id)):
                return batch
            left = deadline - time.monotonic()
            if not ready and left <= 0:
                break
            if not ready:
                presence.wait(min(left, _LOOK_SECONDS))
    finally:
        if seated:
            _seats.release()
    return None


def finish(editor: Editor, result: BatchResult) -> Decision:
    """The first result for a claim counts. A repeat changes nothing."""
    unknown = Http404(f"{editor} has no claim {result.claim_id} on session {result.session_id}.")
    with lock_session(result.session_id, by=None, route=RESULTS_ROUTE) as locked:
        claims = list(locked.session.claims.filter(editor=editor).order_by("id"))
        if (taken := next((c for c in claims if c.key == result.claim_id), None)) is None:
            raise unknown
        if not taken.outcome:
            if taken != claims[-1] or not _all_are(taken, locked, State.CLAIMED, State.UNKNOWN):
                raise steps.Conflict("That claim has been settled without its result.")
            taken.outcome = result.outcome
            taken.save(update_fields=["outcome"])
            results.take(locked, _report(result, taken.indexes))
        decision = locked.decision()
    if result.removed:
        steps.refresh_all(editor.id)
    return decision


def expire() -> None:
    """Nobody knows whether a silent editor ran its batch, so a person is asked."""
    overdue = Session.objects.filter(claimed_until__lt=timezone.now())
    for session_id in overdue.values_list("id", flat=True):
        with lock_session(session_id, by=None, route=steps.NEXT_ROUTE) as locked:
            until = locked.session.claimed_until
            if until and until < timezone.now():
                locked.advance(machine.expire_claim(locked.run))


def _look(editor: Editor, poll: UUID, claim_id: str) -> tuple[UUID | None, UUID | None] | None:
    """The session that this claim already took, and the next ready one. None ends the poll."""
    repeated = Claim.objects.filter(editor=OuterRef("pk"), key=claim_id).values("session")
    ready = ready_sessions(OuterRef("pk")).values("id")[:1]
    current = Editor.objects.filter(pk=editor.pk, poll=poll)
    return current.values_list(Subquery(repeated), Subquery(ready)).first()


def _first_time(session_id: UUID, poll: UUID, claim_id: str) -> Batch | None:
    with lock_session(session_id, by=None, route=CLAIM_ROUTE) as locked:
        # A repeat of this claim is a newer poll, so the two cannot both take work.
        if locked.editor.poll != poll or not (indexes := take(locked)):
            return None
        Claim.objects.create(
            editor=locked.editor, key=claim_id, session=locked.session, indexes=indexes
        )
        return _batch(locked, claim_id, indexes)


def _again(session_id: UUID, claim_id: str) -> Batch | None:
    with lock_session(session_id, by=None, route=CLAIM_ROUTE) as locked:
        last = locked.session.claims.latest("id")
        stands = last.key == claim_id and _all_are(last, locked, State.CLAIMED)
        return _batch(locked, claim_id, last.indexes) if stands else None


def _all_are(taken: Claim, locked: LockedSession, *states: State) -> bool:
    steps = locked.run.steps
    return all(index < len(steps) and steps[index].state in states for index in taken.indexes)


def _batch(locked: LockedSession, claim_id: str, indexes: list[int]) -> Batch | None:
    session, plan, now = locked.session, locked.session.plan, timezone.now()
    if not session.claimed_until or session.claimed_until <= now:
        return None
    return Batch(
        claim_id=claim_id,
        session_id=session.id,
        project=plan.project or locked.editor.project,
        map_name=plan.map_name,
        title=plan.summary,
        expires_in_seconds=round((session.claimed_until - now).total_seconds(), 3),
        actions=tuple(BatchAction(index=index, **plan.actions[index]) for index in indexes),
        expected=tuple(locked.baseline.seen),
        created=plan.created_actors,
        tolerances=TOLERANCES,
    )


def _report(result: BatchResult, indexes: list[int]) -> Report:
    if result.outcome is Outcome.FAILED and result.failed_index is not None:
        if result.failed_index not in indexes:
            raise ValidationError(f"failedIndex must be one of the batch's actions: {indexes}.")
        indexes = [result.failed_index]
    message = result.message or ("Applied." if result.outcome is Outcome.APPLIED else None)
    return Report(
        indexes, result.outcome, message, None, result.actors, result.removed, result.created
    )
