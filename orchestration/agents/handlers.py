"""What a handler of `/execute_agent` is given, and what it answers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from orchestration.agents.models import Task
from sessions_app.callers import Caller


@dataclass(frozen=True)
class Call:
    task: Task
    parameters: dict[str, Any]
    by: Caller


@dataclass(frozen=True)
class Done:
    result: dict[str, Any]


@dataclass(frozen=True)
class Processing:
    """The work goes on elsewhere, and reports through `outcomes`."""

    result: dict[str, Any]


Handler = Callable[[Call], Done | Processing]
