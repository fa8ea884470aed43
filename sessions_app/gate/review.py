"""Puts a plan before the policy, and rewords it to say what the policy did."""

from dataclasses import dataclass, fields

from django.conf import settings

from planner import planning
from planner.planning import Planned
from planner.scene import wording
from planner.scene.plan import Action, Plan
from planner.scene.scene import Scene
from sessions_app.gate import policy


@dataclass(frozen=True)
class Reviewed:
    plan: Plan
    judged: tuple[policy.Judged, ...] = ()
    reply: str | None = None
    """The answer in words, when there are no actions."""
    asked: bool = False
    denial: str = ""
    denied: tuple[Action, ...] = ()
    """The actions that the policy would not let through."""

    @property
    def text(self) -> str:
        """The whole answer, as a chat shows it."""
        steps = self.plan.steps[: len(self.plan.actions)]
        listing = "\n".join(f"- {step}" for step in steps) if len(steps) > 1 else ""
        parts = (self.reply or self.plan.summary, listing, *self.plan.notes)
        return "\n\n".join(filter(None, parts))

    @property
    def assistant_text(self) -> str | None:
        return None if self.plan.actions else self.text


def limits() -> policy.Limits:
    names = (field.name for field in fields(policy.Limits))
    return policy.Limits(*(getattr(settings, policy.setting_for(name)) for name in names))


def review(planned: Planned, scene: Scene, *, can_wait: bool) -> Reviewed:
    """`can_wait` is false on the plan route, where nobody could approve a plan that was cut."""
    plan = planned.plan
    if not plan.actions:
        denial = planned.reply or "" if planned.refused else ""
        return Reviewed(_noting(plan), reply=planned.reply, asked=planned.asked, denial=denial)
    ruling = policy.judge(plan.actions, scene, limits())
    if ruling.denial or not ruling.actions or (ruling.caps and not can_wait):
        return withheld(plan, ruling.denial or " ".join(ruling.caps))
    if ruling.caps:
        plan = planning.with_actions(plan, ruling.actions, scene.level)
        caps = f" Cut down: {' '.join(ruling.caps)}"
        room = max(wording.MAX_SUMMARY - len(caps), wording.MAX_SUMMARY // 2)
        summary = wording.one_line(wording.one_line(plan.summary, room) + caps)
        plan = plan.model_copy(update={"summary": summary})
    plan = plan.model_copy(update={"actions": ruling.actions})
    return Reviewed(_noting(plan, *wording.warnings(plan.actions, scene.level)), ruling.judged)


def withheld(plan: Plan, reason: str) -> Reviewed:
    refusal = planning.answer(f"I changed nothing. {reason}", planned_by=plan.planned_by)
    empty = refusal.plan.model_copy(update={"goal": plan.goal})
    return Reviewed(empty, reply=refusal.reply, denial=reason, denied=plan.actions)


def _noting(plan: Plan, *more: str) -> Plan:
    """Notes also end the steps, since a client of the original server reads only those."""
    notes = tuple(dict.fromkeys((*plan.notes, *more)))
    return plan.model_copy(update={"notes": notes, "steps": plan.steps + notes})
