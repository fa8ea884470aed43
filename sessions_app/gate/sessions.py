"""The steps of a session. Routes, pages, the admin and editors all call these."""

from uuid import UUID

from rest_framework.exceptions import APIException

from planner.providers import redact
from sessions_app import roles
from sessions_app.chats.models import Chat
from sessions_app.chats.service import Caller
from sessions_app.gate import freshness, machine, outcomes, rights
from sessions_app.gate.ledger import Kind, Ledger, opened
from sessions_app.gate.wire import Decision, Finding, Result

APPROVE_ROUTE = "/v1/session/approve"
NEXT_ROUTE = "/v1/session/next"
RESUME_ROUTE = "/v1/session/resume"
SETTLE_ROUTE = "/v1/session/settle"
_MAX_EDITOR_MESSAGE = 4000


class Conflict(APIException):
    status_code = 409


def resume(session_id: UUID, *, by: Caller, chat_id: UUID | None = None) -> Decision:
    with opened(session_id, by=by, route=RESUME_ROUTE) as ledger:
        _adopt(ledger, chat_id)
        return freshness.refresh(ledger)


def approve(
    session_id: UUID,
    index: int,
    approved: bool,
    *,
    by: Caller,
    revision: int | None = None,
    chat_id: UUID | None = None,
) -> Decision:
    with opened(session_id, by=by, route=APPROVE_ROUTE) as ledger:
        _adopt(ledger, chat_id)
        if not approved:
            rights.check_rejection(ledger.session, by)
            return ledger.advance(machine.reject(ledger.run, index))
        return _approve(ledger, machine.approve(ledger.run, index), revision, by)


def approve_all(session_id: UUID, *, by: Caller, revision: int | None = None) -> Decision:
    """Approve every action up to the next checkpoint."""
    with opened(session_id, by=by, route=APPROVE_ROUTE) as ledger:
        return _approve(ledger, machine.approve_all(ledger.run), revision, by)


def reject(session_id: UUID, *, by: Caller) -> Decision:
    """Reject whichever action the session has reached."""
    with opened(session_id, by=by, route=APPROVE_ROUTE) as ledger:
        rights.check_rejection(ledger.session, by)
        index = machine.verdict(ledger.run).index
        return ledger.advance(ledger.run if index is None else machine.reject(ledger.run, index))


def settle(session_id: UUID, answer: Finding, *, by: Caller) -> Decision:
    """Say what became of a batch whose outcome is unknown. With no such batch, nothing changes."""
    with opened(session_id, by=by, route=SETTLE_ROUTE) as ledger:
        roles.require_person(by, "say what became of an action")
        if not (indexes := machine.in_doubt(ledger.run)):
            return ledger.decision()
        if answer == "stop":
            return ledger.advance(machine.reject(ledger.run, indexes[0]))
        if answer == "did_not_run":
            ledger.advance(machine.release(ledger.run))
        else:
            found = outcomes.take_on_trust(ledger, indexes) if ledger.session.editor_id else []
            ledger.advance(machine.confirm(ledger.run), kind=Kind.CONFIRMED)
            outcomes.flag(ledger, found)
        return freshness.refresh(ledger)


def report(
    session_id: UUID, result: Result | None, *, by: Caller, chat_id: UUID | None = None
) -> Decision:
    with opened(session_id, by=by, route=NEXT_ROUTE) as ledger:
        _adopt(ledger, chat_id)
        if result is None:
            return freshness.refresh(ledger)
        rights.check_report(ledger.session, by)
        run = reported(ledger.run, result)
        if ledger.session.editor_id and result.ok and run != ledger.run:
            outcomes.assume(ledger, [result.action_index])
        return _advance(ledger, run)


def reported(run: machine.Run, result: Result) -> machine.Run:
    return machine.report(
        run, result.action_index, ok=result.ok, message=said(result.message), attempt=result.attempt
    )


def said(message: str | None) -> str:
    """An editor's words, as they are kept."""
    return redact(message or "")[:_MAX_EDITOR_MESSAGE]


def _approve(ledger: Ledger, run: machine.Run, revision: int | None, by: Caller) -> Decision:
    rights.check_approval(ledger.session, ledger.run, run, by)
    stale = revision not in (None, ledger.session.revision)
    if stale and not machine.verdict(ledger.run).ended:
        raise Conflict(
            f"The preview has changed since revision {revision}."
            f" Look at revision {ledger.session.revision} and decide again."
        )
    return _advance(ledger, run)


def _advance(ledger: Ledger, run: machine.Run) -> Decision:
    """Only a registered editor has a level in which the next action could have gone stale."""
    decision = ledger.advance(run)
    return freshness.refresh(ledger) if ledger.session.editor_id else decision


def _adopt(ledger: Ledger, chat_id: UUID | None) -> None:
    """The plugin sends whichever chat is open now, so a session keeps the first that it sees."""
    plan = ledger.session.plan
    if chat_id and plan.chat_id is None:
        plan.chat = Chat.objects.filter(pk=chat_id, owner=plan.owner_id).first()
        plan.save(update_fields=["chat"])
