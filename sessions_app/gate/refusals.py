"""The assistant's denial grows firmer when it is repeated. Nothing else passes through here."""

from collections.abc import Iterable
from dataclasses import replace

from planner.planning import Proposal
from planner.scene.commands import Command
from planner.scene.wording import one_line
from sessions_app.callers import Caller
from social import assistant


def firmer(proposal: Proposal, prompt: str, by: Caller) -> Proposal:
    """The added words follow the policy's reason, so that no length limit cuts the reason off."""
    if proposal.rehearsal is None:
        return proposal
    request = _request(step.command for step in proposal.rehearsal.steps)
    line = assistant.refuse(by.get_username(), request, text=prompt, reason=proposal.denial)
    if not line:
        return proposal
    reply = f"{proposal.reply} {line}"
    firm = replace(proposal, reply=reply, denial=f"{proposal.denial} {line}")
    return firm.having(summary=one_line(reply))


def _request(commands: Iterable[Command]) -> str:
    """What is to be done to what. Another amount or another order is still the same request."""
    parts = set()
    for command in commands:
        effects = command.effects()
        objects = [*effects.creates, *command.names(), *effects.assets] or ["selection"]
        parts |= {f"{command.name} {each}".casefold() for each in objects}
    return " ".join(sorted(parts))
