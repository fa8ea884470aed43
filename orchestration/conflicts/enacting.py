"""Takes a design's editor actions to the gate."""

from django.core.exceptions import ValidationError
from django.http import Http404

from orchestration.conflicts.actions import editor_actions
from orchestration.conflicts.proposals import DesignProposal
from planner.scene.wording import one_line
from sessions_app.callers import Caller
from sessions_app.gate import proposals as gate
from sessions_app.gate import start
from sessions_app.gate.wire import Decision
from sessions_app.levels.models import SANDBOX

_NAME_LENGTH = 150


def enact(proposal: DesignProposal, editor_id: str | None, *, by: Caller) -> Decision | None:
    """Open a session for the design's actions, if it has any."""
    considered = _consider(proposal, editor_id, by)
    return start.open_session(considered, gate.PROPOSAL_ROUTE).decision if considered else None


def foresee(
    proposal: DesignProposal, editor_id: str | None, *, by: Caller
) -> tuple[tuple[str, ...], str]:
    """What the design's actions would do to the level, in words, and what is wrong with them."""
    try:
        considered = _consider(proposal, editor_id, by)
    except ValidationError as error:
        return (), " ".join(error.messages)
    if considered is None:
        return (), ""
    denial = considered.proposal.denial
    return () if denial else considered.proposal.plan.steps, denial


def _consider(proposal: DesignProposal, editor_id: str | None, by: Caller) -> start.Request | None:
    if not (actions := editor_actions(proposal)):
        return None
    design = proposal.proposed_design
    editor = editor_id or design.get("editorId") or design.get("editor_id") or SANDBOX
    # Anyone can write any agent's name on a proposal, so this is not the name that admins trust.
    client = f"{one_line(proposal.agent_id, _NAME_LENGTH)} via conflict_resolver"
    title = f"{proposal.target_element_id}: proposal {proposal.proposal_id}"
    try:
        return gate.consider(
            actions, by=by, client=client, title=title, editor_id=str(editor).strip()
        )
    except (ValidationError, Http404) as error:
        cause = " ".join(error.messages) if isinstance(error, ValidationError) else error
        raise ValidationError(
            f"The actions of {proposal.proposal_id} cannot run. {cause}"
        ) from None
