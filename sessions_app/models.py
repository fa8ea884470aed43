"""Each subpackage owns its models; Django finds them here."""

from sessions_app.chats.models import Chat, Entry

__all__ = ["Chat", "Entry"]
