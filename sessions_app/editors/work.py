"""How an editor of ours takes work and reports it. The sandbox uses these same calls."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from planner.scene.actors import Actor
from planner.scene.plan import Action
from sessions_app.gate import freshness, machine, sessions
from sessions_app.gate.ledger import Ledger, opened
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


def claim(ledger: Ledger) -> Batch | None:
    """Take the session's ready actions, unless their actors have changed since the preview."""
    freshness.refresh(ledger)
    indexes = machine.claimable(ledger.run)
    if not indexes:
        return None
    lease = timedelta(seconds=settings.AGENT_CLAIM_TIMEOUT)
    ledger.session.claimed_until = timezone.now() + lease
    ledger.advance(machine.claim(ledger.run))
    return Batch(ledger.session.id, {i: ledger.session.plan.action(i) for i in indexes})


def finish(
    ledger: Ledger,
    results: Sequence[Result],
    actors: Iterable[Actor] = (),
    removed: Iterable[str] = (),
) -> Decision:
    """Record a batch's results, with the actors that it changed, added and removed."""
    run = ledger.run
    for result in results:
        run = sessions.reported(run, result)
    if run != ledger.run and any(result.ok for result in results):
        freshness.absorb(ledger, list(actors), list(removed))
    return ledger.advance(run)


def expire_claims() -> None:
    """Nobody knows whether a silent editor ran its batch, so a person is asked."""
    overdue = Session.objects.filter(claimed_until__lt=timezone.now())
    for session_id in overdue.values_list("id", flat=True):
        with opened(session_id, by=None, route=sessions.NEXT_ROUTE) as ledger:
            until = ledger.session.claimed_until
            if until and until < timezone.now():
                ledger.advance(machine.expire_claim(ledger.run))
