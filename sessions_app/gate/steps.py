"""The steps of a session. Routes, pages, the admin and editors all call these."""

from uuid import UUID

from rest_framework.exceptions import APIException

from planner.providers import redact
from sessions_app import callers
from sessions_app.callers import Caller
from sessions_app.chats.models import Chat
from sessions_app.gate import freshness, machine, outcomes, rights
from sessions_app.gate.locking import Kind, LockedSession, lock_session
from sessions_app.gate.wire import Decision, Finding, Result

APPROVE_ROUTE = "/v1/session/approve"
NEXT_ROUTE = "/v1/session/next"
RESUME_ROUTE = "/v1/session/resume"
SETTLE_ROUTE = "/v1/session/settle"
_MAX_EDITOR_MESSAGE = 4000


class Conflict(APIException):
    status_code = 409


def resume(session_id: UUID, *, by: Caller, chat_id: UUID | None = None) -> Decision:
    with lock_session(session_id, by=by, route=RESUME_ROUTE) as locked:
        _adopt(locked, chat_id)
        return freshness.refresh(locked)


def approve(
    session_id: UUID,
    index: int,
    approved: bool,
    *,
    by: Caller,
    revision: int | None = None,
    chat_id: UUID | None = None,
) -> Decision:
    with lock_session(session_id, by=by, route=APPROVE_ROUTE) as locked:
        _adopt(locked, chat_id)
        if not approved:
            rights.check_rejection(locked.session, by)
            return locked.advance(machine.reject(locked.run, index))
        return _approve(locked, machine.approve(locked.run, index), revision, by)


def approve_all(session_id: UUID, *, by: Caller, revision: int | None = None) -> Decision:
    """Approve every action up to the next checkpoint."""
    with lock_session(session_id, by=by, route=APPROVE_ROUTE) as locked:
        return _approve(locked, machine.approve_all(locked.run), revision, by)


def reject(session_id: UUID, *, by: Caller) -> Decision:
    """Reject whichever action the session has reached."""
    with lock_session(session_id, by=by, route=APPROVE_ROUTE) as locked:
        rights.check_rejection(locked.session, by)
        index = machine.verdict(locked.run).index
        return locked.advance(locked.run if index is None else machine.reject(locked.run, index))


def settle(session_id: UUID, answer: Finding, *, by: Caller) -> Decision:
    """Say what became of a batch whose outcome is unknown. With no such batch, nothing changes."""
    with lock_session(session_id, by=by, route=SETTLE_ROUTE) as locked:
        callers.require_person(by, "say what became of an action")
        if not (indexes := machine.in_doubt(locked.run)):
            return locked.decision()
        if answer == "stop":
            return locked.advance(machine.reject(locked.run, indexes[0]))
        if answer == "did_not_run":
            locked.advance(machine.release(locked.run))
        else:
            found = outcomes.take_on_trust(locked, indexes) if locked.session.editor_id else []
            locked.advance(machine.confirm(locked.run), kind=Kind.CONFIRMED)
            outcomes.flag(locked, found)
        return freshness.refresh(locked)


def report(
    session_id: UUID, result: Result | None, *, by: Caller, chat_id: UUID | None = None
) -> Decision:
    with lock_session(session_id, by=by, route=NEXT_ROUTE) as locked:
        _adopt(locked, chat_id)
        if result is None:
            return freshness.refresh(locked)
        rights.check_report(locked.session, by)
        run = reported(locked.run, result)
        if locked.session.editor_id and result.ok and run != locked.run:
            outcomes.assume(locked, [result.action_index])
        return _advance(locked, run)


def reported(run: machine.Run, result: Result) -> machine.Run:
    return machine.report(
        run, result.action_index, ok=result.ok, message=said(result.message), attempt=result.attempt
    )


def said(message: str | None) -> str:
    """An editor's words, as they are kept."""
    return redact(message or "")[:_MAX_EDITOR_MESSAGE]


def _approve(locked: LockedSession, run: machine.Run, revision: int | None, by: Caller) -> Decision:
    rights.check_approval(locked.session, locked.run, run, by)
    stale = revision not in (None, locked.session.revision)
    if stale and not machine.verdict(locked.run).ended:
        raise Conflict(
            f"The preview has changed since revision {revision}."
            f" Look at revision {locked.session.revision} and decide again."
        )
    return _advance(locked, run)


def _advance(locked: LockedSession, run: machine.Run) -> Decision:
    """Only a registered editor has a level in which the next action could have gone stale."""
    decision = locked.advance(run)
    return freshness.refresh(locked) if locked.session.editor_id else decision


def _adopt(locked: LockedSession, chat_id: UUID | None) -> None:
    """The plugin sends whichever chat is open now, so a session keeps the first that it sees."""
    plan = locked.session.plan
    if chat_id and plan.chat_id is None:
        plan.chat = Chat.objects.filter(pk=chat_id, owner=plan.owner_id).first()
        plan.save(update_fields=["chat"])
