"""What a request must pass before any view or consumer sees it.

On loopback there is no login, so these checks are what stops a web page from acting as the owner.
"""

from collections.abc import Callable
from typing import NamedTuple

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.http.request import split_domain_port, validate_host

from config.api.refusals import is_api, refusal


class Refused(NamedTuple):
    status: int
    error: str


def check_source(host: str, origin: str | None) -> Refused | None:
    domain, _ = split_domain_port(host)
    if not domain or not validate_host(domain, settings.ALLOWED_HOSTS):
        return Refused(
            400,
            "The Host header does not name this server. "
            + (
                "Call 127.0.0.1 or localhost, or set AGENT_HOST to serve other machines."
                if settings.CALLER_IS_OWNER
                else "Call it by its AGENT_PUBLIC_URL, or add the name to AGENT_ALLOWED_HOSTS."
            ),
        )
    if origin is None or origin.lower() == settings.AGENT_PUBLIC_URL:  # a proxy may change Host
        return None
    if origin.lower().partition("://")[2] != host.lower():
        return Refused(403, "The Origin header names another site; only our own pages may call.")
    return None


def check_size(method: str, path: str, size: int) -> Refused | None:
    holds_actors = method in ("PUT", "PATCH") or path.endswith("/results")
    is_level = holds_actors and path.startswith("/v1/editors/")
    setting = "AGENT_MAX_LEVEL_BYTES" if is_level else "AGENT_MAX_BODY_BYTES"
    if size > (limit := getattr(settings, setting)):
        return Refused(413, f"The body is too large: the limit is {limit:,} bytes ({setting}).")
    return None


def check_address(path: str, query: str) -> Refused | None:
    if "\0" in path or "\0" in query or "%00" in query:
        return Refused(400, "The address has a NUL character; remove it.")
    return None


def _check_body(request: HttpRequest) -> Refused | None:
    length = str(request.META.get("CONTENT_LENGTH") or 0)
    if not (length.isdecimal() and len(length) < 20):
        return Refused(400, "The Content-Length header must be a whole number of bytes.")
    if refused := check_size(request.method or "", request.path, int(length)):
        return refused
    # A page can send forms and plain text anywhere, but JSON only where it is invited.
    if int(length) and is_api(request.path) and request.content_type != "application/json":
        return Refused(415, "The body must be JSON, sent with Content-Type: application/json.")
    return None


def _check_embedding(request: HttpRequest) -> Refused | None:
    """Images, scripts and frames are fetched with no Origin. A followed link is fine."""
    meta = request.META
    foreign = meta.get("HTTP_SEC_FETCH_SITE") in ("cross-site", "same-site")
    if foreign and meta.get("HTTP_SEC_FETCH_DEST") != "document":
        return Refused(403, "Another site made this request; only our own pages may call.")
    return None


class GuardMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        meta = request.META
        refused = (
            check_source(meta.get("HTTP_HOST") or meta["SERVER_NAME"], meta.get("HTTP_ORIGIN"))
            or _check_embedding(request)
            or check_address(request.path, meta.get("QUERY_STRING", ""))
            or _check_body(request)
        )
        return refusal(request, *refused) if refused else self.get_response(request)
