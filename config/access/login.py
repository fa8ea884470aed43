from typing import Any

from django.contrib.auth import views
from django.contrib.auth.forms import AuthenticationForm
from django.http import HttpRequest, HttpResponse

from config.access import limits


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
        return super().form_valid(form)

    def _attempt(self) -> tuple[str, str]:
        return self.request.POST.get("username", ""), self.request.META.get("REMOTE_ADDR", "")
