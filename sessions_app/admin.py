"""Each subpackage owns its admin pages; Django finds them here."""

from sessions_app.chats import admin as chats
from sessions_app.delivery import admin as delivery
from sessions_app.gate import admin as gate
from sessions_app.gateway import admin as gateway
from sessions_app.logs import admin as logs

__all__ = ["chats", "delivery", "gate", "gateway", "logs"]
