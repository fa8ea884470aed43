"""The way in for agents and other programs. The server chooses their mode; they cannot."""

from collections.abc import Sequence
from dataclasses import replace

from django.core.exceptions import ValidationError

from planner import planning
from planner.intent import TaskRequest
from planner.providers import choose, redact
from planner.scene.commands import COMMANDS, Restore
from planner.scene.context import Context
from planner.scene.plan import Action
from planner.scene.scene import Scene
from planner.scene.wording import one_line
from planner.validation import Invalid
from sessions_app.callers import Caller
from sessions_app.gate import intake
from sessions_app.gate.models import CLIENT_LENGTH
from sessions_app.gate.review import review
from sessions_app.gate.rights import mode_for
from sessions_app.gate.wire import SessionAnswer
from sessions_app.levels import store

PROPOSAL_ROUTE = "proposal"
MAX_ACTIONS = 500


def consider(
    actions: Sequence[Action],
    *,
    by: Caller,
    client: str,
    title: str,
    editor_id: str = store.SANDBOX,
) -> intake.Proposal:
    """What the policy makes of a client's actions, layout commands included. Stores nothing."""
    if len(actions) > MAX_ACTIONS:
        raise ValidationError(f"A proposal holds at most {MAX_ACTIONS} actions.")
    client = one_line(redact(client), CLIENT_LENGTH)
    editor = store.find(editor_id, by)
    commands = frozenset(editor.commands).intersection(COMMANDS) - {Restore.name}
    scene = Scene(store.level_of(editor), tuple(store.selected(editor)), commands)
    try:
        planned = planning.propose(actions, scene, planned_by=client)
    except Invalid as reason:
        raise ValidationError(str(reason)) from None
    task = TaskRequest.model_construct(prompt=one_line(redact(title)), mode=mode_for(client, by))
    reviewed = review(planned, scene, can_wait=True)
    return intake.Proposal(task, scene, reviewed, by, editor=editor, client=client)


def consider_words(
    prompt: str,
    selection: Sequence[str],
    *,
    by: Caller,
    client: str,
    editor_id: str,
    dry_run: bool = False,
) -> intake.Proposal:
    """As `consider`, for a request in plain words. The server's own provider may be called."""
    client = one_line(redact(client), CLIENT_LENGTH)
    task = TaskRequest(
        prompt=prompt,
        mode=mode_for(client, by),
        editor_id=editor_id,
        context=Context(selection_names=tuple(selection) or None),
    )
    proposal = intake.consider(task, choose(None, None), by, can_wait=True, dry_run=dry_run)
    return replace(proposal, client=client)


def propose(
    actions: Sequence[Action],
    *,
    by: Caller,
    client: str,
    title: str,
    editor_id: str = store.SANDBOX,
) -> SessionAnswer:
    """Open a session for a client's actions. `title` stands in the record for a prompt."""
    proposal = consider(actions, by=by, client=client, title=title, editor_id=editor_id)
    return intake.open_session(proposal, PROPOSAL_ROUTE)
