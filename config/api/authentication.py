from django.contrib.auth.models import User
from rest_framework.authentication import SessionAuthentication
from rest_framework.request import Request

from config.callers import BY_COOKIE


class CallerAuthentication(SessionAuthentication):
    """Hands DRF the caller that `CallerMiddleware` found. Only a cookie needs a CSRF token."""

    def authenticate(self, request: Request) -> tuple[User, None] | None:
        user = request._request.user
        if not user.is_authenticated:
            return None
        if request.META.get(BY_COOKIE, True):
            self.enforce_csrf(request)
        return user, None
