"""Those who decide sessions also decide reviews, and keep the records."""

from django.core.exceptions import PermissionDenied

from sessions_app.chats.service import Caller


def decides(caller: Caller) -> bool:
    return caller.has_perm("sessions_app.decide_session")


def require_decider(caller: Caller) -> None:
    if not decides(caller):
        raise PermissionDenied(
            "Deciding reviews and resetting records need the permission decide_session."
        )
