"""The intent layer: a request as it arrives, and what the grammar makes of it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Annotated
from uuid import UUID

from django.conf import settings
from pydantic import AfterValidator, Field

from planner import grammar
from planner.modes import Mode
from planner.providers import ProviderName, redact
from planner.scene.commands import COMMON
from planner.scene.context import Context
from planner.scene.scene import Scene, Turn
from planner.wire.shapes import Text, Wire


def admitted(text: str) -> str:
    """A pydantic validator: the text, if it is within the limit."""
    limit = settings.AGENT_MAX_PROMPT_LENGTH
    if len(text) > limit:
        raise ValueError(
            f"is {len(text):,} characters long, and the limit is {limit:,}"
            " (AGENT_MAX_PROMPT_LENGTH)"
        )
    return redact(text)  # a pasted key must not travel on into plans and prompts


class TaskRequest(Wire):
    prompt: Annotated[Text, AfterValidator(admitted)]
    mode: Mode = Mode.CHAT
    context: Context = Context()
    provider: ProviderName | None = None
    model: str | None = Field(None, max_length=1000)
    chat_id: UUID | None = None
    commands: tuple[Text, ...] | None = None
    """What the editor can run. The default is the ten common commands."""
    editor_id: Text | None = None
    """A registered editor. The request is then read against its whole level."""


@dataclass(frozen=True)
class Intent:
    prompt: str
    scene: Scene
    history: Sequence[Turn]
    """Newest first. It may load on first use."""
    reading: grammar.Reading


def runnable(offered: Collection[str] | None) -> frozenset[str]:
    """An editor gets only the commands that it can run."""
    return COMMON.union(settings.AGENT_EXTRA_COMMANDS) if offered is None else frozenset(offered)


def read_intent(
    task: TaskRequest, scene: Scene | None = None, history: Sequence[Turn] = ()
) -> Intent:
    """Read a request against an editor's scene, or else against the selection that it brings."""
    scene = scene or Scene.of(task.context, runnable(task.commands))
    return Intent(task.prompt, scene, history, grammar.understand(task.prompt, scene, history))
