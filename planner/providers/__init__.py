"""Language models: which one to ask, how to ask it, and how its key stays secret."""

from planner.providers.choice import Choice, choose, describe_state
from planner.providers.dispatch import complete
from planner.providers.errors import ProviderError
from planner.providers.formats import Message
from planner.providers.names import ProviderName
from planner.providers.redaction import redact

__all__ = [
    "Choice",
    "Message",
    "ProviderError",
    "ProviderName",
    "choose",
    "complete",
    "describe_state",
    "redact",
]
