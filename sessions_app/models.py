"""Each subpackage owns its models; Django finds them here."""

from sessions_app.chats.models import Chat, Entry
from sessions_app.gate.models import (
    Claim,
    Event,
    RunningTotal,
    Session,
    SessionAction,
    StoredPlan,
    TrustedClient,
)
from sessions_app.gateway.models import ForwardedCall, KnownTool, ToolRule
from sessions_app.history.models import SessionTerm
from sessions_app.levels.models import Checkpoint, Editor, EditorActor, Question, Replacement
from sessions_app.logs.models import LogEntry
from sessions_app.protections.models import Protection
from sessions_app.recipes.models import Recipe

__all__ = [
    "Chat",
    "Checkpoint",
    "Claim",
    "Editor",
    "EditorActor",
    "Entry",
    "Event",
    "ForwardedCall",
    "KnownTool",
    "LogEntry",
    "Protection",
    "Question",
    "Recipe",
    "Replacement",
    "RunningTotal",
    "Session",
    "SessionAction",
    "SessionTerm",
    "StoredPlan",
    "ToolRule",
    "TrustedClient",
]
