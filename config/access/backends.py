from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import AnonymousUser, User

from config.access.roles import is_agent
from sessions_app.callers import APPROVE_OWN


class RoleBackend(ModelBackend):
    """Django's accounts, except that an agent holds no permission and cannot log in."""

    def user_can_authenticate(self, user: Any) -> bool:
        return super().user_can_authenticate(user) and not is_agent(user)

    def has_perm(self, user_obj: User | AnonymousUser, perm: str, obj: Any = None) -> bool:
        if not isinstance(user_obj, User) or not user_obj.is_active or is_agent(user_obj):
            return False
        return perm == APPROVE_OWN or super().has_perm(user_obj, perm, obj)
