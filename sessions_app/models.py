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
from sessions_app.levels.models import Editor, EditorActor, Question
from sessions_app.logs.models import LogEntry

__all__ = [
    "Chat",
    "Claim",
    "Editor",
    "EditorActor",
    "Entry",
    "Event",
    "ForwardedCall",
    "KnownTool",
    "LogEntry",
    "Question",
    "RunningTotal",
    "Session",
    "SessionAction",
    "StoredPlan",
    "ToolRule",
    "TrustedClient",
]
