"""How an editor of ours takes work and reports it. The sandbox uses these same calls."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from planner.scene.actors import Actor
from planner.scene.plan import Action
from sessions_app.gate import freshness, machine, steps
from sessions_app.gate.locking import LockedSession, lock_session
from sessions_app.gate.machine import Status
from sessions_app.gate.models import Session
from sessions_app.gate.wire import Decision, Result


@dataclass(frozen=True)
class Batch:
    """Consecutive ready actions, to run as one undo step: all of them or none."""

    session_id: UUID
    actions: dict[int, Action]


def ready_sessions(editor_id: str) -> list[UUID]:
    """Oldest first."""
    ready = Session.objects.filter(status=Status.READY, editor=editor_id, claimed_until=None)
    return list(ready.order_by("created_at").values_list("id", flat=True)[:100])


def claim(locked: LockedSession) -> Batch | None:
    """Take the session's ready actions, unless their actors have changed since the preview."""
    freshness.refresh(locked)
    indexes = machine.claimable(locked.run)
    if not indexes:
        return None
    lease = timedelta(seconds=settings.AGENT_CLAIM_TIMEOUT)
    locked.session.claimed_until = timezone.now() + lease
    locked.advance(machine.claim(locked.run))
    return Batch(locked.session.id, {i: locked.session.plan.action(i) for i in indexes})


def finish(
    locked: LockedSession,
    results: Sequence[Result],
    actors: Iterable[Actor] = (),
    removed: Iterable[str] = (),
) -> Decision:
    """Record a batch's results, with the actors that it changed, added and removed."""
    run = locked.run
    for result in results:
        run = steps.reported(run, result)
    if run != locked.run and any(result.ok for result in results):
        freshness.absorb(locked, list(actors), list(removed))
    return locked.advance(run)


def expire_claims() -> None:
    """Nobody knows whether a silent editor ran its batch, so a person is asked."""
    overdue = Session.objects.filter(claimed_until__lt=timezone.now())
    for session_id in overdue.values_list("id", flat=True):
        with lock_session(session_id, by=None, route=steps.NEXT_ROUTE) as locked:
            until = locked.session.claimed_until
            if until and until < timezone.now():
                locked.advance(machine.expire_claim(locked.run))
