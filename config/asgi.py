"""The ASGI application."""

import os

from channels.routing import ProtocolTypeRouter
from django.conf import settings
from django.core.wsgi import get_wsgi_application

from config.runtime.server.view_pool import ViewPool

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
_views = ViewPool(get_wsgi_application(), settings.VIEW_THREADS)

from config.mcp.endpoint import WithMcp  # noqa: E402 (needs Django set up)
from config.urls import websocket_urlpatterns  # noqa: E402
from config.websockets import guarded_router  # noqa: E402

application = ProtocolTypeRouter(
    {"http": WithMcp(_views), "websocket": guarded_router(websocket_urlpatterns)}
)
