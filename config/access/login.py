import secrets
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth import views
from django.contrib.auth.forms import AuthenticationForm
from django.http import HttpRequest, HttpResponse

from config.access import limits

_BROWSER_COOKIE = "callboard_browser"
_BROWSER_AGE = timedelta(days=365)


class LoginView(views.LoginView):
    """The only place that checks a password: the admin's login is this view too."""

    template_name = "config/login.html"

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if wait := limits.count_login(*self._attempt()):
            context = self.get_context_data(form=AuthenticationForm(), wait=wait)
            return self.render_to_response(context, status=429, headers={"Retry-After": wait})
        return super().post(request, *args, **kwargs)

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        limits.forgive_login(*self._attempt())
        response = super().form_valid(form)
        response.set_signed_cookie(
            _BROWSER_COOKIE,
            secrets.token_hex(16),
            salt=limits.name_key(self.request.POST["username"]),
            max_age=_BROWSER_AGE,
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
        return response

    def _attempt(self) -> tuple[str, str, str]:
        """The name, the address, and the browser if it has logged in under that name before."""
        name = self.request.POST.get("username", "")
        browser = self.request.get_signed_cookie(
            _BROWSER_COOKIE, default="", salt=limits.name_key(name), max_age=_BROWSER_AGE
        )
        return name, self.request.META.get("REMOTE_ADDR", ""), browser or ""
