"""Each subpackage owns its admin pages; Django finds them here."""

from sessions_app.chats import admin as chats
from sessions_app.editors import admin as editors
from sessions_app.gate import admin as gate
from sessions_app.logs import admin as logs

__all__ = ["chats", "editors", "gate", "logs"]
