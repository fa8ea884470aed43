"""The buttons of a session. Each says what its page showed, and decides nothing beyond that."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from uuid import UUID

from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.urls import path
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from planner.scene.wording import counted
from sessions_app import callers
from sessions_app.callers import Caller
from sessions_app.gate import machine, steps
from sessions_app.gate.locking import lock_session
from sessions_app.gate.machine import Run, State, Status
from sessions_app.gate.steps import APPROVE_ROUTE, Conflict
from sessions_app.gate.undo import undo as undo_session
from sessions_app.gate.wire import Decision
from sessions_app.logs import logged_call, note
from sessions_app.pages.toasts import toast

MAX_AT_ONCE = 20

_Offer = Callable[[Run], tuple[int, ...]]

_UNREADABLE = "That button did not say what it showed. Reload the page and try again."
_NEW_PREVIEW = (
    "Not approved: the level changed after that preview. Look at the fresh one and decide again."
)
_MOVED_ON = "Not approved: the session moved on meanwhile. Look at where it is now."


@dataclass(frozen=True)
class Shown:
    """What a button offers to approve. It travels as `SESSION:REVISION:ITERATION:INDEX,INDEX`."""

    session_id: UUID
    revision: int
    iteration: int
    indexes: tuple[int, ...]

    def __str__(self) -> str:
        indexes = ",".join(map(str, self.indexes))
        return f"{self.session_id}:{self.revision}:{self.iteration}:{indexes}"

    @classmethod
    def read(cls, text: str) -> "Shown":
        try:
            session_id, revision, iteration, indexes = text.split(":")
            numbers = tuple(map(int, indexes.split(",")))
            return cls(UUID(session_id), int(revision), int(iteration), numbers)
        except ValueError:
            raise ValidationError(_UNREADABLE) from None


def asked(run: Run, state: State = State.PENDING) -> tuple[int, ...]:
    """The one action that waits for a person, if it is in `state`."""
    verdict = machine.verdict(run)
    if verdict.status is not Status.WAITING or verdict.index is None:
        return ()
    return (verdict.index,) if run.steps[verdict.index].state is state else ()


def unanswered(run: Run) -> tuple[int, ...]:
    return asked(run, State.UNKNOWN)


def approvable(run: Run) -> tuple[int, ...]:
    """The actions that approving all would approve now."""
    after = machine.approve_all(run).steps if asked(run) else run.steps
    return tuple(index for index, step in enumerate(run.steps) if step != after[index])


def _approve_as_shown(shown: Shown, offer: _Offer, by: Caller) -> Decision:
    """The session stays locked between comparing it with what was shown and approving."""
    with lock_session(shown.session_id, by=by, route=APPROVE_ROUTE) as locked:
        run, indexes = locked.run, offer(locked.run)
        if machine.verdict(run).ended:
            raise Conflict(f"That session has already ended. {locked.decision().message}")
        if shown.revision != locked.session.revision:
            raise Conflict(_NEW_PREVIEW)
        if machine.verdict(run).status is Status.READY:
            return locked.decision()  # a second click, or a colleague was quicker
        if shown.iteration != run.iteration or not indexes or set(indexes) - set(shown.indexes):
            raise Conflict(_MOVED_ON)
        if len(indexes) > 1:
            return steps.approve_all(shown.session_id, by=by, revision=shown.revision)
        return steps.approve(shown.session_id, indexes[0], True, by=by, revision=shown.revision)


def _approve(request: HttpRequest, shown: Shown, offer: _Offer) -> Decision:
    with logged_call("session", request):
        decision = _approve_as_shown(shown, offer, request.user)
        body = {"sessionId": shown.session_id, "actionIndexes": shown.indexes, "approved": True}
        note(request, request=body | {"revision": shown.revision}, decision=decision)
    if decision.revision != shown.revision:  # The gate found the change only now.
        raise Conflict(_NEW_PREVIEW)
    return decision


def _reject(request: HttpRequest, session_id: UUID) -> Decision:
    with logged_call("session", request):
        decision = steps.reject(session_id, by=request.user)
        note(request, request={"sessionId": session_id, "approved": False}, decision=decision)
    return decision


def _one(request: HttpRequest, offer: _Offer) -> HttpResponse:
    decision = _approve(request, Shown.read(request.POST.get("shown", "")), offer)
    if decision.status is Status.FAILED:
        raise Conflict(decision.message)
    return toast(HttpResponse(), f"Approved. {decision.message}")


def approve(request: HttpRequest) -> HttpResponse:
    return _one(request, asked)


def approve_all(request: HttpRequest) -> HttpResponse:
    return _one(request, approvable)


def run_again(request: HttpRequest) -> HttpResponse:
    """Apart from `approve`, so that an old Approve button cannot make an action run twice."""
    return _one(request, unanswered)


def it_ran(request: HttpRequest) -> HttpResponse:
    shown, by = Shown.read(request.POST.get("shown", "")), request.user
    with logged_call("session", request):
        with lock_session(shown.session_id, by=by, route=steps.SETTLE_ROUTE) as locked:
            if unanswered(locked.run) != shown.indexes:
                raise Conflict(f"That has been settled already. {locked.decision().message}")
            decision = steps.settle(shown.session_id, "ran", by=by)
        note(request, request={"sessionId": shown.session_id, "answer": "ran"}, decision=decision)
    return toast(HttpResponse(), f"Noted. {decision.message}")


def approve_shown(request: HttpRequest) -> HttpResponse:
    callers.require_person(request.user, "approve")
    offers = [Shown.read(text) for text in _listed(request, "shown")]
    decisions = []
    for shown in offers:
        with suppress(Conflict, Http404, PermissionDenied):
            decisions.append(_approve(request, shown, approvable))
    text = f"Approved {counted(len(decisions), 'session')}."
    if left := len(offers) - len(decisions):
        text += f" Left out {left} that changed or ended meanwhile."
    return toast(HttpResponse(), text, "warn" if left else "info")


def reject(request: HttpRequest, session_id: UUID) -> HttpResponse:
    if _reject(request, session_id).status is Status.COMPLETED:
        raise Conflict("Too late to reject: that session has already run.")
    return toast(HttpResponse(), "The session has ended. Nothing more will run.")


def reject_shown(request: HttpRequest) -> HttpResponse:
    callers.require_person(request.user, "reject several sessions")
    try:
        ids = [UUID(text) for text in _listed(request, "session")]
    except ValueError:
        raise ValidationError(_UNREADABLE) from None
    decisions = []
    for session_id in ids:
        with suppress(ValidationError, Http404):
            decisions.append(_reject(request, session_id))
    rejected = sum(decision.status is Status.FAILED for decision in decisions)
    text = f"Rejected {counted(rejected, 'session')}."
    if left := len(ids) - rejected:
        text += f" It was too late for {left}."
    return toast(HttpResponse(), text, "warn" if left else "info")


def undo(request: HttpRequest, session_id: UUID) -> HttpResponse:
    with logged_call("session", request):
        decision = undo_session(session_id, by=request.user).decision
        note(request, request={"sessionId": session_id}, decision=decision)
    return toast(HttpResponse(), f"Undo requested. {decision.message}")


def _listed(request: HttpRequest, name: str) -> list[str]:
    values = request.POST.getlist(name)
    if not 0 < len(values) <= MAX_AT_ONCE:
        raise ValidationError(f"Decide between 1 and {MAX_AT_ONCE} sessions at a time.")
    return values


def _button(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponseBase]:
    @require_POST
    def pressed(request: HttpRequest, **kwargs: UUID) -> HttpResponseBase:
        return trigger_client_event(view(request, **kwargs), "live-sessions", {"target": "body"})

    return pressed


urlpatterns = [
    path("approvals/approve", _button(approve), name="approve"),
    path("approvals/approve-all", _button(approve_all), name="approve-all"),
    path("approvals/run-again", _button(run_again), name="run-again"),
    path("approvals/it-ran", _button(it_ran), name="it-ran"),
    path("approvals/approve-shown", _button(approve_shown), name="approve-shown"),
    path("approvals/reject-shown", _button(reject_shown), name="reject-shown"),
    path("sessions/<uuid:session_id>/reject", _button(reject), name="reject"),
    path("sessions/<uuid:session_id>/undo", _button(undo), name="undo"),
]
