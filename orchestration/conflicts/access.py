"""Those who decide sessions also decide reviews, and keep the records."""

from django.core.exceptions import PermissionDenied

from sessions_app.callers import Caller, decides


def require_decider(caller: Caller) -> None:
    if not decides(caller):
        raise PermissionDenied("Only an approver decides reviews and resets agents' records.")
