"""One attempt at a step, with a built-in tool or an agent's. No transaction is open here."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from asgiref.sync import async_to_sync

from orchestration.agents import client
from orchestration.agents.errors import AgentError, InvalidParameters
from orchestration.composer.catalogue import registry
from orchestration.composer.catalogue.tools import Artefact, Tool, Values
from orchestration.composer.models import Run, RunStep, StoredArtefact, StoredTool
from orchestration.composer.runs import changes
from orchestration.composer.runs.steps import ToolFailed, check_promises, outputs_of
from orchestration.conflicts.designs import ACTIONS, are_editor_actions

_logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Made:
    outputs: Values
    actions: list[object] = field(default_factory=list)
    client: str = ""
    """Who proposes the actions, as the gate will name them."""


def prepare(run: Run, step: RunStep) -> Callable[[], Made]:
    """Reads the rows that an attempt needs, so that any thread can make it.

    The attempt raises `ToolFailed` with the cause.
    """
    tool, state = step.tool, changes.state_of(run)
    inputs = state.inputs(tool)
    if built_in := registry.BUILT_IN_TOOLS.get(tool.tool_id):
        call = partial(_run_here, built_in, _with_artefacts(run, inputs))
    else:
        stored = StoredTool.objects.select_related("agent").filter(tool_id=tool.tool_id).first()
        call = partial(_ask, stored, str(step.key), inputs, state.values)

    def attempt() -> Made:
        made = call()
        check_promises(tool, state, made.outputs)
        return made

    return attempt


def _ask(stored: StoredTool | None, key: str, inputs: Values, state: Values) -> Made:
    if not stored or not stored.can_run:
        raise ToolFailed("The tool has been removed, or has lost its agent.")
    tool_id = stored.tool_id
    if not stored.agent:
        return Made({}, stored.actions, f"tool {tool_id}")
    parameters = {"tool_id": tool_id, "inputs": inputs, "state": state, "idempotency_key": key}
    try:
        reply = client.call(stored.agent, "execute_tool", parameters, task_id=key)
    except AgentError as error:
        raise ToolFailed(error.message) from None
    outputs = outputs_of(reply)
    # Edits stay out of the state, or a tool that echoes its inputs would propose them again.
    if actions := _edits(outputs):
        del outputs[ACTIONS]
    return Made(outputs, [*stored.actions, *(actions or _edits(reply))], stored.agent.id)


def _edits(values: Values) -> list[object]:
    return list(values[ACTIONS]) if are_editor_actions(values.get(ACTIONS)) else []


def _run_here(tool: Tool, inputs: Values) -> Made:
    try:
        return Made(outputs_of(async_to_sync(tool.execute)(inputs)))
    except Exception as error:
        if not isinstance(error, InvalidParameters | ToolFailed):
            _logger.exception("The tool %s failed", tool.tool_id)
        raise ToolFailed(str(error) or type(error).__name__) from error


def _with_artefacts(run: Run, inputs: Values) -> Values:
    """The state holds a file's id; a built-in tool is handed the file."""
    files = {
        str(row.id): Artefact(row.name, row.media_type, bytes(row.data))
        for row in StoredArtefact.objects.filter(step__run=run)
    }
    return {
        name: files.get(value, value) if isinstance(value, str) else value
        for name, value in inputs.items()
    }
