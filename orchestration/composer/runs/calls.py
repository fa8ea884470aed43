"""One attempt at a step, with a built-in tool or an agent's. No transaction is open here."""

import logging
from dataclasses import dataclass, field

from asgiref.sync import async_to_sync

from orchestration.agents import client
from orchestration.agents.errors import AgentError, InvalidParameters
from orchestration.composer.catalogue import registry
from orchestration.composer.catalogue.tools import Artefact, Tool, Values
from orchestration.composer.models import Run, RunStep, StoredArtefact, StoredTool
from orchestration.composer.runs import changes
from orchestration.composer.runs.steps import ToolFailed, outputs_of
from orchestration.conflicts.designs import ACTIONS, are_editor_actions
from planner import connections

_logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Made:
    outputs: Values
    actions: list[object] = field(default_factory=list)
    client: str = ""
    """Who proposes the actions, as the gate will name them."""


def attempt(run: Run, step: RunStep) -> Made:
    """Raises `ToolFailed` with the cause."""
    tool_id = step.tool.tool_id
    inputs = changes.state_of(run).inputs(step.tool)
    if built_in := registry.BUILT_IN_TOOLS.get(tool_id):
        return Made(_run_here(built_in, _with_artefacts(run, inputs)))
    stored = StoredTool.objects.select_related("agent").filter(tool_id=tool_id).first()
    if not stored or not stored.can_run:
        raise ToolFailed("The tool has been removed, or has lost its agent.")
    if not stored.agent:
        return Made({}, stored.actions, f"tool {tool_id}")
    key = str(step.key)
    parameters = {"tool_id": tool_id, "inputs": inputs, "state": run.state, "idempotency_key": key}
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


def _run_here(tool: Tool, inputs: Values) -> Values:
    connections.release()
    try:
        return outputs_of(async_to_sync(tool.execute)(inputs))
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
