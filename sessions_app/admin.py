"""Each subpackage owns its admin pages; Django finds them here."""

from sessions_app.chats.admin import ChatAdmin, EntryAdmin
from sessions_app.gate.admin import ActionAdmin, EventAdmin, PlanAdmin, SessionAdmin

__all__ = ["ActionAdmin", "ChatAdmin", "EntryAdmin", "EventAdmin", "PlanAdmin", "SessionAdmin"]
