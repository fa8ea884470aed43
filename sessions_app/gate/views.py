from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from planner.intent import TaskRequest
from planner.providers import choose
from sessions_app import callers
from sessions_app.gate import proposals, start, steps, typed
from sessions_app.gate.policy import OverLimit
from sessions_app.gate.undo import undo as undo_session
from sessions_app.gate.wire import (
    Approval,
    Decision,
    NextRequest,
    PlanAnswer,
    ProposeRequest,
    SessionAnswer,
    SessionRequest,
    Settlement,
    StartRequest,
    UndoRequest,
    brief_task,
)
from sessions_app.logs import logged, note


@logged("task")
@extend_schema(request=TaskRequest, responses=PlanAnswer)
@api_view(["POST"])
def plan_task(request: Request) -> Response:
    """Plan a request. The editor asks its user and runs the actions by itself."""
    task = TaskRequest.model_validate(request.data)
    choice = choose(task.provider, task.model)
    note(request, request=brief_task(task), provider=choice)
    answer = start.plan(task, choice, by=request.user)
    note(request, plan=answer.plan)
    return Response(answer)


@logged("session")
@extend_schema(request=StartRequest, responses=SessionAnswer)
@api_view(["POST"])
def begin(request: Request) -> Response:
    """Plan a request and begin a session for it."""
    task = StartRequest.model_validate(request.data)
    choice = choose(task.provider, task.model)
    answer = typed.start(task, choice, by=request.user)
    note(request, request=brief_task(task), provider=choice, decision=answer.decision.brief())
    return Response(answer)


@logged("session")
@extend_schema(request=ProposeRequest, responses=SessionAnswer)
@api_view(["POST"])
def propose(request: Request) -> Response:
    """Begin a session for commands that are already chosen."""
    body, agent = ProposeRequest.model_validate(request.data), callers.agent_name(request.user)
    considered = proposals.consider(
        body.actions,
        by=request.user,
        client=agent,
        title=body.title,
        editor_id=body.editor_id,
        over_limit=OverLimit(body.over_limit),
        mode=None if agent else body.mode,
    )
    answer = start.open_session(considered, proposals.PROPOSAL_ROUTE)
    said = {"editorId": body.editor_id, "prompt": body.title}
    note(request, request=said, decision=answer.decision.brief())
    return Response(answer)


@logged("session")
@extend_schema(request=NextRequest, responses=SessionAnswer)
@api_view(["POST"])
def report(request: Request) -> Response:
    """Report the result of the ready action, and get the next decision."""
    body = NextRequest.model_validate(request.data)
    decision = steps.report(body.session_id, body.result, by=request.user, chat_id=body.chat_id)
    return _answer(request, body, decision)


@logged("session")
@extend_schema(request=Approval, responses=SessionAnswer)
@api_view(["POST"])
def approve(request: Request) -> Response:
    """Approve or reject an action."""
    body = Approval.model_validate(request.data)
    decision = steps.approve(
        body.session_id,
        body.action_index,
        body.approved,
        by=request.user,
        revision=body.revision,
        reason=body.reason or "",
        chat_id=body.chat_id,
    )
    return _answer(request, body, decision)


@logged("session")
@extend_schema(request=SessionRequest, responses=SessionAnswer)
@api_view(["POST"])
def resume(request: Request) -> Response:
    """Get the current decision, changing nothing."""
    body = SessionRequest.model_validate(request.data)
    decision = steps.resume(body.session_id, by=request.user, chat_id=body.chat_id)
    return _answer(request, body, decision)


@logged("session")
@extend_schema(request=Settlement, responses=SessionAnswer)
@api_view(["POST"])
def settle(request: Request) -> Response:
    """Say whether actions with an unknown outcome ran."""
    body = Settlement.model_validate(request.data)
    return _answer(request, body, steps.settle(body.session_id, body.answer, by=request.user))


@logged("session")
@extend_schema(request=UndoRequest, responses=SessionAnswer)
@api_view(["POST"])
def undo(request: Request) -> Response:
    """Begin a session that reverts a whole earlier one."""
    body = UndoRequest.model_validate(request.data)
    answer = undo_session(
        body.session_id, by=request.user, mode=body.mode, over_limit=OverLimit(body.over_limit)
    )
    note(request, request=body, decision=answer.decision.brief())
    return Response(answer)


def _answer(request: Request, body: SessionRequest | Settlement, decision: Decision) -> Response:
    note(request, request=body, decision=decision.brief())
    return Response(SessionAnswer(decision=decision))
