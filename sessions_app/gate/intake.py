"""Takes a request in: plans it, puts it before the policy, and stores what came of it."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import cast

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction

from planner import planning, prepared
from planner.intent import TaskRequest, read_intent
from planner.providers import Choice
from planner.scene.actors import stored_actors
from planner.scene.context import Context
from planner.scene.level import CannotApply
from planner.scene.preview import addressed
from planner.scene.scene import Scene
from sessions_app import callers
from sessions_app.callers import Caller
from sessions_app.chats import service as chats
from sessions_app.chats.models import Chat
from sessions_app.gate import machine, outcomes, policy, refusals, rights
from sessions_app.gate.history import PLAN_ROUTE, History
from sessions_app.gate.locking import LockedSession
from sessions_app.gate.machine import Run, Status, Step
from sessions_app.gate.models import Session, SessionAction, StoredPlan
from sessions_app.gate.review import Reviewed, review, withheld
from sessions_app.gate.wire import PlanAnswer, SessionAnswer, StartRequest
from sessions_app.levels import store
from sessions_app.levels.models import Editor

START_ROUTE = "/v1/session/start"
_ASK_IN_A_SESSION = "Ask again in Agent mode or on the dashboard, where it can wait for one."


@dataclass(frozen=True)
class Proposal:
    """A request with its reviewed plan, not yet stored."""

    task: TaskRequest
    scene: Scene
    reviewed: Reviewed
    by: Caller
    chat: Chat | None = None
    editor: Editor | None = None
    choice: Choice | None = None
    client: str = ""


def plan(task: TaskRequest, choice: Choice, *, by: Caller) -> PlanAnswer:
    """A plan for an editor that asks its own user and then runs the actions by itself."""
    proposal = consider(task, choice, by, can_wait=False)
    reviewed = proposal.reviewed
    summary = reviewed.plan.summary
    payload = {"summary": summary, "actions": len(reviewed.plan.actions)}
    with transaction.atomic():
        _store(proposal, PLAN_ROUTE, chats.Reply(summary, reviewed.text, payload))
    return PlanAnswer(plan=reviewed.plan, assistant_text=reviewed.assistant_text)


def start(
    task: StartRequest, choice: Choice, *, by: Caller, cancelled: Callable[[], bool] | None = None
) -> SessionAnswer:
    proposal = consider(task, choice, by, can_wait=True, cancelled=cancelled)
    return open_session(proposal, START_ROUTE, max_retries=task.max_retries)


def open_session(
    proposal: Proposal, route: str, *, max_retries: int = 2, undoes: Session | None = None
) -> SessionAnswer:
    reviewed, mode = proposal.reviewed, proposal.task.mode
    steps = (
        Step(a.risk, approved=not policy.needs_approval(a, mode)) for a in reviewed.plan.actions
    )
    run = machine.begin(
        Run(
            steps=tuple(steps),
            stops=reviewed.plan.stop_conditions,
            checks=reviewed.plan.checks,
            max_retries=max_retries,
            manual_stop=bool(proposal.task.context.manual_stop),
            denial=reviewed.denial,
        )
    )
    with transaction.atomic():
        stored = _store(proposal, route)
        session = Session.objects.create(
            owner=cast(User, proposal.by),
            plan=stored,
            editor=proposal.editor,
            undoes=undoes,
            expected=stored.before if proposal.editor else [],
            status=machine.verdict(run).status,
            max_retries=run.max_retries,
            manual_stop=run.manual_stop,
            denial=run.denial,
        )
        actions = SessionAction.objects.bulk_create(
            SessionAction(
                session=session,
                index=index,
                command=judged.action.command,
                reason="" if step.approved else _reason(judged),
                **asdict(step),
            )
            for index, (judged, step) in enumerate(zip(reviewed.judged, run.steps, strict=True))
        )
        locked = LockedSession(session, actions, run, proposal.by, route)
        decision = locked.decision()
        if decision.status is not Status.READY:
            locked.tell(
                decision, reviewed.assistant_text or f"{reviewed.text}\n\n{decision.message}"
            )
        locked.announce(decision)
    return SessionAnswer(decision=decision, assistant_text=reviewed.assistant_text)


def consider(
    task: TaskRequest,
    choice: Choice,
    by: Caller,
    *,
    can_wait: bool,
    cancelled: Callable[[], bool] | None = None,
    dry_run: bool = False,
) -> Proposal:
    """A provider may be called here, so no transaction is open."""
    if agent := callers.agent_name(by):
        task = task.model_copy(update={"mode": rights.mode_for(agent, by)})
    chat = chats.find(task.chat_id, by) if task.chat_id else None
    editor = store.find(task.editor_id, by) if task.editor_id else None
    if editor:
        _check_the_map(task, editor)
        commands = set(editor.commands).intersection(task.commands or editor.commands)
        context = _with_selection(task.context, editor)
        task = task.model_copy(update={"commands": tuple(commands), "context": context})
    try:
        level = store.level_of(editor) if editor else None
        intent = read_intent(task, level, History(chat, editor) if chat else ())
    except CannotApply as reason:
        raise ValidationError(f"The selection does not fit the editor's level. {reason}") from None
    if chat and not editor:
        outcomes.check_selection(chat, intent.scene.selection)
    planned = planning.make_plan(intent, choice, cancelled)
    if cancelled and cancelled():
        planned = planning.answer("Cancelled. I changed nothing.")
    reviewed = review(planned, intent.scene, can_wait=can_wait)
    if not can_wait and any(rights.takes_two(action.risk) for action in reviewed.plan.actions):
        reviewed = withheld(reviewed.plan, f"{rights.SECOND_PERSON} {_ASK_IN_A_SESSION}")
    elif reviewed.denied and not dry_run:  # the assistant remembers each denial
        reviewed = refusals.firmer(reviewed, task.prompt, by)
    return Proposal(task, intent.scene, reviewed, by, chat, editor, choice, agent)


def _with_selection(context: Context, editor: Editor) -> Context:
    """A request that selects nothing itself means whatever is selected in its editor."""
    if context.selection or context.selection_names or not editor.selection:
        return context
    names = tuple(actor.name for actor in store.selected(editor))
    return context.model_copy(update={"selection": None, "selection_names": names})


def _check_the_map(task: TaskRequest, editor: Editor) -> None:
    asked = task.context.hint("map_name")
    if asked and editor.map_name and asked != editor.map_name:
        raise ValidationError(
            f"The request is for {asked}, but {editor} has {editor.map_name} open."
        )


def _store(proposal: Proposal, route: str, reply: chats.Reply | None = None) -> StoredPlan:
    task, scene, plan = proposal.task, proposal.scene, proposal.reviewed.plan
    if chat := proposal.chat:
        choice = proposal.choice
        chats.record_prompt(
            chat,
            route=route,
            prompt=task.prompt,
            mode=task.mode,
            provider=choice.provider if choice else chat.provider,
            model=choice.label if choice else chat.model,
            context=task.context.dump(),
            reply=reply,
        )
    outline = plan.dump()
    selection = [actor.name for actor in scene.selection]
    unseen = route == PLAN_ROUTE and plan.actions
    stored = StoredPlan(
        owner=cast(User, proposal.by),
        chat=chat,
        editor=proposal.editor,
        client=proposal.client,
        route=route,
        prompt=task.prompt,
        mode=task.mode,
        planned_by=plan.planned_by,
        summary=plan.summary,
        actions=outline.pop("actions"),
        outline=outline,
        project=proposal.editor.project if proposal.editor else "",
        map_name=scene.level.map_name or "",
        selection=selection,
        before=stored_actors(scene.level.excerpt([*addressed(plan.actions), *selection])),
        asked=proposal.reviewed.asked,
        outcome=StoredPlan.Outcome.UNKNOWN if unseen else StoredPlan.Outcome.NOT_APPLIED,
    )
    prepared.insert(stored)
    return stored


def _reason(judged: policy.Judged) -> str:
    if judged.reasons:
        return " ".join(judged.reasons)
    if judged.action.risk.rank:
        return f"Its planner rates it {judged.action.risk} risk."
    return "In chat mode every action waits."
