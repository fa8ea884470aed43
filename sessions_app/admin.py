"""Each subpackage owns its admin pages; Django finds them here."""

from sessions_app.chats.admin import ChatAdmin, EntryAdmin

__all__ = ["ChatAdmin", "EntryAdmin"]
