"""Each subpackage owns its admin pages; Django finds them here."""

from sessions_app.chats.admin import ChatAdmin, EntryAdmin
from sessions_app.editors.admin import EditorActorAdmin, EditorAdmin
from sessions_app.gate.admin import ActionAdmin, EventAdmin, PlanAdmin, SessionAdmin

__all__ = [
    "ActionAdmin",
    "ChatAdmin",
    "EditorActorAdmin",
    "EditorAdmin",
    "EntryAdmin",
    "EventAdmin",
    "PlanAdmin",
    "SessionAdmin",
]
