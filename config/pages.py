"""What every page of every app gets: a content security policy, and refusals in words."""

import re
from collections.abc import Callable

from django.core.exceptions import ValidationError
from django.core.validators import ProhibitNullCharactersValidator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django_htmx.http import reswap, trigger_client_event

from config.api.errors import handle_exception
from config.api.refusals import is_api

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:;"
    " object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'self'"
)
# What the API advises a program to call next is of no use on a page.
_API_ADVICE = re.compile(r"; (?:GET|POST|PUT) /v1/\S+ [a-z ]+\.$")
_TITLES = {403: "Not allowed", 404: "Not found", 500: "Something went wrong"}


def _is_page(request: HttpRequest) -> bool:
    return not is_api(request.path) and not request.path.startswith("/admin/")


class PageMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self.get_response(request)
        if _is_page(request):
            response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
            response.setdefault("Cache-Control", "no-store")
        return response

    def process_view(self, request: HttpRequest, *_: object) -> HttpResponseBase | None:
        """Refuses in a form what the API's parser refuses in JSON: PostgreSQL cannot store it."""
        if not _is_page(request):
            return None
        try:
            for _name, values in request.POST.lists():
                ProhibitNullCharactersValidator()("".join(values))
        except ValidationError as error:
            return self.process_exception(request, error)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponseBase | None:
        """Words a refusal as the API would: a toast for htmx, and otherwise a page."""
        if not _is_page(request):
            return None
        refused = handle_exception(error, {"request": request})
        status, text = refused.status_code, _API_ADVICE.sub(".", refused.data["error"])
        if request.headers.get("HX-Request"):
            # A 200, since the browser reports any other status as an error of the page.
            response = reswap(HttpResponse(headers={"Callboard-Refused": status}), "none")
            if request.method == "POST":  # the usual cause is a page that was out of date
                trigger_client_event(response, "live-resync", {"target": "body"})
            return trigger_client_event(response, "toast", {"text": text, "tone": "danger"})
        context = {"title": _TITLES.get(status, "That did not work"), "error": text}
        return render(request, "refused.html", context, status=status)
