"""A session as people see it: where it stands, step by step, and what it changes."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import Exists, OuterRef, Q, QuerySet

from planner.scene.actors import loaded_actors
from planner.scene.commands import Risk
from planner.scene.level import CannotApply, Level
from planner.scene.preview import Change, compare, preview
from sessions_app.gate import machine
from sessions_app.gate.decisions import decision_of, differing, run_of
from sessions_app.gate.machine import Run, State, Status
from sessions_app.gate.models import Session, StoredPlan
from sessions_app.gate.wire import Decision


@dataclass(frozen=True)
class StepOverview:
    index: int
    text: str
    risk: Risk
    reason: str
    state: State
    approved: bool
    checkpoint: bool
    message: str
    waiting: bool
    """It is the one that the session is asking about."""


@dataclass(frozen=True)
class Overview:
    session: Session
    undone: bool

    @cached_property
    def run(self) -> Run:
        return run_of(self.session, list(self.session.actions.all()))

    @cached_property
    def decision(self) -> Decision:
        return decision_of(self.session, list(self.session.actions.all()), self.run)

    @property
    def ended(self) -> bool:
        return machine.verdict(self.run).ended

    @property
    def risk(self) -> Risk:
        return max((step.risk for step in self.run.steps), key=lambda r: r.rank, default=Risk.LOW)

    @property
    def notes(self) -> tuple[str, ...]:
        return self.session.plan.header.notes

    @property
    def differing(self) -> str:
        return differing(self.decision.differences) if self.decision.differences else ""

    @property
    def can_undo(self) -> bool:
        return self.ended and not (self.undone or self.differing) and self._any(State.SUCCEEDED)

    @property
    def status_label(self) -> str:
        return self._standing[0]

    @property
    def tone(self) -> str:
        return self._standing[1]

    @cached_property
    def steps(self) -> list[StepOverview]:
        asked = self.decision.next_action_index if self.decision.status is Status.WAITING else None
        rows = zip(self.session.actions.all(), self.run.steps, self.decision.steps, strict=False)
        return [
            StepOverview(
                index=action.index,
                text=text,
                risk=step.risk,
                reason=action.reason,
                state=step.state,
                approved=step.approved,
                checkpoint=step.checkpoint,
                message=step.message,
                waiting=action.index == asked,
            )
            for action, step, text in rows
        ]

    @cached_property
    def changes(self) -> list[Change]:
        """What is still to happen, or once it has ended, what happened or would have."""
        session, plan = self.session, self.session.plan
        actions, level = plan.all_actions(), plan.level_before()
        ran = sum(step.state is State.SUCCEEDED for step in self.run.steps)
        if session.editor_id and ran:
            now = Level(loaded_actors(session.expected))
            if self.ended:
                return compare(level, now)
            actions, level = actions[ran:], now
        elif ran and self.ended:
            actions = actions[:ran]
        try:
            return preview(actions, level)
        except CannotApply:
            return []

    @cached_property
    def _standing(self) -> tuple[str, str]:
        match self.decision.status:
            case Status.WAITING if self._any(State.UNKNOWN):
                return "Outcome unknown", "danger"
            case Status.WAITING:
                return "Needs approval", "warn"
            case Status.READY if self._any(State.CLAIMED):
                return "Running", "info"
            case Status.READY:
                return "Approved, waiting for the editor", "info"
            case Status.COMPLETED if not self.run.steps:
                return "No change", "muted"
            case Status.COMPLETED if self.differing and not self.undone:
                return "Ran, with differences", "warn"
            case Status.COMPLETED:
                return ("Undone", "muted") if self.undone else ("Applied", "ok")
        if any(step.rejected for step in self.run.steps):
            return "Rejected", "muted"
        return ("Failed" if self.run.steps else "Denied"), "danger"

    def _any(self, state: State) -> bool:
        return any(step.state is state for step in self.run.steps)


def overviews(sessions: QuerySet[Session]) -> list[Overview]:
    """Two queries, however many sessions."""
    undos = Session.objects.filter(~Q(plan__outcome=StoredPlan.Outcome.NOT_APPLIED))
    rows = (
        sessions.select_related("plan__chat", "owner", "editor")
        .defer("editor__assets", "editor__selection")
        .prefetch_related("actions")
        .annotate(undone=Exists(undos.filter(undoes=OuterRef("pk"))))
    )
    return [Overview(session, session.undone) for session in rows]
