"""The assistant's denial grows firmer when it is repeated. Nothing else passes through here."""

from collections.abc import Sequence
from dataclasses import replace

from planner.scene.commands import CreateActor
from planner.scene.plan import Action
from planner.scene.wording import one_line
from sessions_app.callers import Caller
from sessions_app.gate.review import Reviewed
from social import assistant


def firmer(reviewed: Reviewed, prompt: str, by: Caller) -> Reviewed:
    """The added words follow the policy's reason, so that no length limit cuts the reason off."""
    request = _request(reviewed.denied)
    line = assistant.refuse(by.get_username(), request, text=prompt, reason=reviewed.denial)
    if not line:
        return reviewed
    reply = f"{reviewed.reply} {line}"
    plan = reviewed.plan.model_copy(update={"summary": one_line(reply)})
    return replace(reviewed, plan=plan, reply=reply, denial=f"{reviewed.denial} {line}")


def _request(actions: Sequence[Action]) -> str:
    """What is to be done to what. Another amount or another order is still the same request."""
    parts = set()
    for command in (action.params for action in actions):
        made = [command.actor_class] if isinstance(command, CreateActor) else []
        objects = [*made, *command.names(), *command.asset_paths()] or ["selection"]
        parts |= {f"{command.name} {each}".casefold() for each in objects}
    return " ".join(sorted(parts))
