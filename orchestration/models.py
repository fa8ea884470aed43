"""Each subpackage owns its models; Django finds them here."""

from orchestration.agents.models import Agent, AgentEvent, Task

__all__ = ["Agent", "AgentEvent", "Task"]
