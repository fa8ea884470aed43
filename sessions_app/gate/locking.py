"""Reads a session under a lock and writes back what the machine makes of it.

Everything that follows from a change (the rows, the record, the chat, the signal) follows from
`LockedSession.advance`, so no caller can forget a part.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from functools import partial
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone

from planner import prepared
from sessions_app import callers
from sessions_app.callers import Caller
from sessions_app.chats import service as chats
from sessions_app.gate import machine
from sessions_app.gate.decisions import decision_of, run_of
from sessions_app.gate.machine import Refused, Run, State, Status, Step
from sessions_app.gate.models import Event, Session, SessionAction, StoredPlan
from sessions_app.gate.signals import session_changed
from sessions_app.gate.wire import Decision
from sessions_app.levels import store

Kind = Event.Kind

_STEP_FIELDS = tuple(field.name for field in fields(Step))
_SELDOM_READ = (
    "created_at",
    "updated_at",
    "plan__prompt",
    "plan__planned_by",
    "plan__asked",
    "plan__before",
    "plan__selection",
    "plan__created_at",
    "plan__chat__title",
    "plan__chat__title_auto",
    "plan__chat__archived",
    "plan__chat__created_at",
    "plan__chat__updated_at",
    "plan__chat__last_activity_at",
)


def visible_to(caller: Caller) -> QuerySet[Session]:
    sessions = Session.objects.all()
    return sessions if callers.decides(caller) else sessions.filter(owner=caller.pk)


@dataclass
class LockedSession:
    session: Session
    actions: list[SessionAction]
    run: Run
    by: Caller | None
    route: str
    """Labels the chat entries that this call writes."""

    def decision(self) -> Decision:
        return decision_of(self.session, self.actions, self.run)

    def advance(
        self, run: Run, text: str = "", *, always: bool = False, kind: Kind | None = None
    ) -> Decision:
        """Store `run` as the session's new state. `text` goes into the record with it.

        `always` is for a change that the machine does not see, such as a new preview. `kind`
        names the change in the record, where the steps alone do not tell it.
        """
        old, self.run = self.run, run
        if run == old and not always:
            return self.decision()
        for action, was, now in zip(self.actions, old.steps, run.steps, strict=True):
            if was == now:
                continue
            prepared.update(action, **_changes(was, now))
            if happened := kind or _kind(was, now):
                said = now.message if happened in (Kind.SUCCEEDED, Kind.FAILED) else text
                self.record(happened, action.index, said)
        decision = self.decision()
        self._store(decision.status)
        moved_on = machine.verdict(run) != machine.verdict(old)
        if moved_on and decision.status is not Status.READY:
            if self.session.editor_id and self.session.plan.chat_id:
                store.locked(self.session.editor_id)  # never after the chat, or two deadlock
            self.tell(decision, f"{text} {decision.message}".strip())
        self.announce(decision)
        return decision

    def record(self, kind: Kind, index: int, text: str) -> None:
        by = self.by.pk if self.by else None
        prepared.insert(
            Event(session_id=self.session.pk, kind=kind, action_index=index, by_id=by, text=text)
        )

    def tell(self, decision: Decision, text: str) -> None:
        """Write a milestone into the session's chat, if it has one."""
        if chat := self.session.plan.chat:
            payload = {"decision": decision.dump()}
            chats.record_reply(
                chat, route=self.route, summary=decision.message, text=text, payload=payload
            )

    def announce(self, decision: Decision) -> None:
        send = partial(session_changed.send_robust, Session)
        transaction.on_commit(partial(send, session=self.session, decision=decision))

    def _store(self, status: Status) -> None:
        session, plan = self.session, self.session.plan
        values = {"status": status, "revision": session.revision, "updated_at": timezone.now()}
        if session.claimed_until:  # it has an index, which even an unchanged value rewrites
            claimed = any(step.state is State.CLAIMED for step in self.run.steps)
            values["claimed_until"] = session.claimed_until if claimed else None
        prepared.update(session, **values)
        outcome = StoredPlan.Outcome.PARTLY_APPLIED if session.differences else _outcome(self.run)
        if outcome != plan.outcome:
            prepared.update(plan, outcome=outcome)


@contextmanager
def lock_session(session_id: UUID, *, by: Caller | None, route: str) -> Iterator[LockedSession]:
    """One step of a session, as one transaction. `by` is None for Callboard's own work."""
    with transaction.atomic():
        session = next(iter(_locked(session_id)), None)
        if session is None or (by and by.pk != session.owner_id and not callers.decides(by)):
            raise Http404(f"There is no session {session_id}.")
        actions = _actions(session_id)
        locked = LockedSession(session, actions, run_of(session, actions), by, route)
        try:
            yield locked
        except Refused as refusal:
            # The machine refuses before anything is written, so only this entry is committed.
            reason = str(refusal)
            if chat := locked.session.plan.chat:
                chats.record_reply(chat, route=route, summary=reason, text=reason)
        else:
            return
    raise ValidationError(reason)


@prepared.select
def _locked(session_id: UUID) -> QuerySet[Session]:
    sessions = Session.objects.select_related("plan__chat").defer(*_SELDOM_READ)
    # After waiting for a lock, PostgreSQL reads only the locked rows again, so lock the plan too.
    return sessions.select_for_update(of=["self", "plan"], no_key=True).filter(pk=session_id)


@prepared.select
def _actions(session_id: UUID) -> QuerySet[SessionAction]:
    return SessionAction.objects.filter(session=session_id)


def _changes(was: Step, now: Step) -> dict[str, object]:
    return {n: getattr(now, n) for n in _STEP_FIELDS if getattr(now, n) != getattr(was, n)}


def _kind(was: Step, now: Step) -> Kind | None:
    if now.rejected:
        return Kind.REJECTED
    if now.attempts > was.attempts:
        return Kind.SUCCEEDED if now.state is State.SUCCEEDED else Kind.FAILED
    if now.state is not State.PENDING:
        return Kind.CLAIMED if now.state is State.CLAIMED else Kind.EXPIRED
    if not now.approved:
        return Kind.STALE
    if was.state is State.UNKNOWN:
        return Kind.REOFFERED
    return None if was.state is State.CLAIMED else Kind.APPROVED


def _outcome(run: Run) -> StoredPlan.Outcome:
    if run.current is None:
        return StoredPlan.Outcome.APPLIED
    untouched = all(step.state in (State.PENDING, State.FAILED) for step in run.steps)
    return StoredPlan.Outcome.NOT_APPLIED if untouched else StoredPlan.Outcome.PARTLY_APPLIED
