"""Those who decide sessions also decide reviews, and keep the records."""

from django.core.exceptions import PermissionDenied

from sessions_app.chats.service import Caller
from sessions_app.roles import decides


def require_decider(caller: Caller) -> None:
    if not decides(caller):
        raise PermissionDenied("Only an approver decides reviews and resets agents' records.")
