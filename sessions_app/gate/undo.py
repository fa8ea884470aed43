"""Reverts a whole request, as a new session through the gate."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from uuid import UUID

from django.core.exceptions import ValidationError

from planner import planning
from planner.intent import TaskRequest, runnable
from planner.modes import Mode
from planner.scene import compare as likeness
from planner.scene.actors import loaded_actors
from planner.scene.commands import Command, Irreversible, ModifyActor
from planner.scene.level import CannotApply, Level
from planner.scene.plan import Action
from planner.scene.preview import applied, compare, invert
from planner.scene.scene import Scene
from planner.validation import Invalid
from sessions_app import callers
from sessions_app.callers import Caller
from sessions_app.gate import freshness, intake, machine, rights
from sessions_app.gate.locking import LockedSession, lock_session
from sessions_app.gate.machine import State, Status
from sessions_app.gate.models import Session, StoredPlan
from sessions_app.gate.review import review
from sessions_app.gate.steps import Conflict
from sessions_app.gate.wire import SessionAnswer
from sessions_app.levels import store

UNDO_ROUTE = "/v1/session/undo"
_OWN_UNDO = "Use the editor's own undo (Ctrl+Z)."


def undo(
    session_id: UUID, *, by: Caller, mode: Mode | None = None, client: str = ""
) -> SessionAnswer:
    """Asking again while an undo is under way gives that same undo."""
    if agent := callers.agent_name(by):
        client, mode = agent, rights.mode_for(agent, by)
    with lock_session(session_id, by=by, route=UNDO_ROUTE) as locked:
        session, plan = locked.session, locked.session.plan
        if earlier := _earlier_undo(session):
            with lock_session(earlier.id, by=None, route=UNDO_ROUTE) as open_undo:
                return SessionAnswer(decision=open_undo.decision())
        actions = _what_ran(locked)
        editor = store.locked(session.editor_id) if session.editor_id else None
        try:
            if editor:
                scene = Scene(store.level_of(editor), commands=frozenset(editor.commands))
                if moved := freshness.elsewhere(plan, editor):
                    raise CannotApply(moved)
                _check_for_later_edits(session, scene.level)
            else:
                scene = Scene(applied(actions, plan.level_before()), commands=runnable(None))
            inverse = invert(actions, plan.level_before(), scene.commands, plan.created_actors)
            if editor:
                inverse = [*inverse, *_last_turns(inverse, plan.level_before(), scene.level)]
            planned = planning.propose(list(map(Action.of, inverse)), scene, planned_by="undo")
        except Irreversible as reason:
            raise ValidationError(f"This cannot be undone here: {reason}. {_OWN_UNDO}") from None
        except (Invalid, CannotApply) as reason:
            raise Conflict(f"This can no longer be undone. {reason}") from None
        task = TaskRequest.model_construct(
            prompt=f"Undo: {plan.summary}", mode=Mode(mode or plan.mode)
        )
        proposal = intake.Proposal(
            task=task,
            scene=scene,
            reviewed=review(planned, scene, can_wait=False),  # half an undo is no undo
            by=by,
            chat=plan.chat,
            editor=editor,
            client=client,
        )
        return intake.open_session(proposal, UNDO_ROUTE, undoes=session)


def _earlier_undo(session: Session) -> Session | None:
    for earlier in session.undone_by.select_related("plan"):
        if earlier.status in (Status.READY, Status.WAITING):
            return earlier
        if earlier.plan.outcome != StoredPlan.Outcome.NOT_APPLIED:
            raise Conflict(f"This has already been undone, by session {earlier.id}.")
    return None


def _what_ran(locked: LockedSession) -> list[Action]:
    steps = locked.run.steps
    if not machine.verdict(locked.run).ended or any(s.state is State.CLAIMED for s in steps):
        raise Conflict("The session has not ended. Let it finish or reject it, then undo it.")
    ran = [index for index, step in enumerate(steps) if step.state is State.SUCCEEDED]
    if not ran:
        raise ValidationError("The session changed nothing, so there is nothing to undo.")
    if locked.session.differences:
        raise Conflict(
            f"Its result differed from the preview, so reversing the plan would too. {_OWN_UNDO}"
        )
    return [locked.session.plan.action(index) for index in ran]


def _last_turns(inverse: Sequence[Command], before: Level, level: Level) -> Iterator[Command]:
    """An engine respells a pitch of 90° or more, and then the opposite turn does not lead back."""
    for change in compare(level, applied(map(Action.of, inverse), level)):
        now, undone, old = change.before, change.after, before.get(change.actor.name)
        if not (now and undone and old) or now.rotation == undone.rotation:
            continue
        if old.rotation is None or undone.rotation is None:
            continue
        if not likeness.alike(undone, replace(undone, rotation=old.rotation)):
            turn = old.rotation - undone.rotation
            yield ModifyActor(actor_names=(old.name,), delta_rotation=turn)


def _check_for_later_edits(session: Session, level: Level) -> None:
    """A later edit conflicts if it changed a value that this session set."""
    for change in compare(session.plan.level_before(), Level(loaded_actors(session.expected))):
        now, title = level.get(change.actor.name), change.actor.title
        if change.after is None:
            if now:
                raise CannotApply(f"{title} is in the level again.")
            continue
        if now is None:
            raise CannotApply(f"{title} has been deleted since.")
        later = [difference.field for difference in likeness.differences(change.after, now)]
        ours = {row.field for row in likeness.differences(change.actor, change.after)}
        if clash := [field for field in later if field in ours or change.before is None]:
            raise CannotApply(
                f"A later edit changed the {', '.join(clash)} of {title}. Undo that one first."
            )
