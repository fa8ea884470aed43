"""Who may change what every caller's requests are planned with."""

from django.contrib.auth.models import AnonymousUser, User
from django.core.exceptions import PermissionDenied

# No model declares this one, so it cannot be granted: only superusers hold it.
CHANGE_KEYS = "planner.change_api_key"
CHANGE_PREFERRED_MODELS = "planner.change_preferredmodel"

_REFUSALS = {
    CHANGE_KEYS: "API keys serve everyone on this server; ask an admin to change them.",
    CHANGE_PREFERRED_MODELS: (
        "The preferred models serve everyone on this server; ask an admin to change them."
    ),
}


def require(permission: str, caller: User | AnonymousUser) -> None:
    if not caller.has_perm(permission):
        raise PermissionDenied(_REFUSALS[permission])
