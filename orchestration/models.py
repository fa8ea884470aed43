"""Each subpackage owns its models; Django finds them here."""

from orchestration.agents.models import Agent, AgentEvent, Task
from orchestration.composer.models import Run, RunStep, StoredArtefact, StoredGoal, StoredTool
from orchestration.conflicts.models import AgentRecord, ConflictPolicy, ConflictReview

__all__ = [
    "Agent",
    "AgentEvent",
    "AgentRecord",
    "ConflictPolicy",
    "ConflictReview",
    "Run",
    "RunStep",
    "StoredArtefact",
    "StoredGoal",
    "StoredTool",
    "Task",
]
