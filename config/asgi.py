"""The ASGI application."""

import os
from typing import Any, cast

from a2wsgi import WSGIMiddleware
from channels.routing import ProtocolTypeRouter
from django.conf import settings
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
# Django's ASGI handler starts a thread, and so a database connection, for each request.
# A fixed pool over its WSGI handler keeps both.
_views = WSGIMiddleware(cast(Any, get_wsgi_application()), workers=settings.VIEW_THREADS)

from config.urls import websocket_urlpatterns  # noqa: E402 (needs Django set up)
from config.websockets import guarded_router  # noqa: E402

application = ProtocolTypeRouter(
    {"http": _views, "websocket": guarded_router(websocket_urlpatterns)}
)
