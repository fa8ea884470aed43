"""How a page says that something was refused."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django_htmx.http import reswap, trigger_client_event
from rest_framework.settings import api_settings

P = ParamSpec("P")
R = TypeVar("R", bound=HttpResponseBase)
View = Callable[Concatenate[HttpRequest, P], HttpResponseBase]

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:;"
    " object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'self'"
)
_TITLES = {403: "Not allowed", 404: "Not found", 500: "Something went wrong"}


def toast(response: R, text: str, tone: str = "info") -> R:
    return trigger_client_event(response, "toast", {"text": text, "tone": tone})


def page(view: View[P]) -> View[P]:
    """Words a view's refusal as the API would: a toast for htmx, and otherwise a page."""

    @wraps(view)
    def guarded(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponseBase:
        try:
            response = view(request, *args, **kwargs)
        except Exception as error:
            response = _refusal(request, error)
        response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        response.setdefault("Cache-Control", "no-store")
        return response

    return guarded


def _refusal(request: HttpRequest, error: Exception) -> HttpResponseBase:
    refused = api_settings.EXCEPTION_HANDLER(error, {"request": request})  # type: ignore[operator]
    status, text = refused.status_code, refused.data["error"]
    if request.headers.get("HX-Request"):
        # A 200, since the browser reports any other status as an error of the page.
        response = reswap(HttpResponse(headers={"Callboard-Refused": status}), "none")
        return toast(response, text, "danger")
    context = {"title": _TITLES.get(status, "That did not work"), "error": text}
    return render(request, "refused.html", context, status=status)
