"""Where a request really came from, and whether anyone could have read it on the way.

Callboard speaks plain HTTP and leaves TLS to a proxy. Where HTTPS is required, a call straight
from this machine is let through all the same, since it crosses no network.
"""

import ipaddress
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase

from config.api.refusals import is_api, refusal
from config.env import is_loopback

_Handler = Callable[[HttpRequest], HttpResponseBase]

_PLAIN = (
    "This server takes calls from other machines only over HTTPS. Call it through its TLS proxy, "
    "which must send X-Forwarded-Proto and be listed in AGENT_TRUSTED_PROXIES. "
    "On a network that you trust, an http:// AGENT_PUBLIC_URL allows plain HTTP."
)


class Source(NamedTuple):
    address: str
    https: bool
    direct: bool
    """From this machine, with no proxy in between."""

    @property
    def exposed(self) -> bool:
        return settings.SECURE_SSL_REDIRECT and not (self.https or self.direct)


def source_of(peer: str, https: bool, forwarded_for: str, forwarded_proto: str) -> Source:
    if not (forwarded_for or forwarded_proto):
        return Source(peer, https, is_loopback(peer))
    if not settings.CALLER_IS_OWNER and _is_proxy(peer):
        https = forwarded_proto.partition(",")[0].strip().lower() == "https"
        # Each proxy appends whom it heard from. What stands before a stranger is their own claim.
        hops = [hop.strip() for hop in forwarded_for.split(",")[-10:] if hop.strip()]
        while hops and _is_proxy(peer):
            peer = _without_port(hops.pop())
    return Source(peer, https, direct=False)


def transport_middleware(get_response: _Handler) -> _Handler:
    """Stands just before Django's SecurityMiddleware, and `plain_again_middleware` just after."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if settings.CALLER_IS_OWNER:
            return get_response(request)
        meta = request.META
        source = source_of(
            meta.get("REMOTE_ADDR", ""),
            request.is_secure(),
            meta.get("HTTP_X_FORWARDED_FOR", ""),
            meta.get("HTTP_X_FORWARDED_PROTO", ""),
        )
        meta["REMOTE_ADDR"] = source.address
        meta["wsgi.url_scheme"] = "https" if source.https else "http"
        if source.exposed and request.path != "/health":
            # A program would follow a redirect as a GET, and with no public URL it leads nowhere.
            if is_api(request.path) or not settings.AGENT_PUBLIC_URL:
                return refusal(request, 403, _PLAIN)
        elif settings.SECURE_SSL_REDIRECT and not source.https:
            return _spared(request, get_response)
        return get_response(request)

    return middleware


def plain_again_middleware(get_response: _Handler) -> _Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        vars(request).pop("is_secure", None)  # links and the CSRF check need the true scheme
        return get_response(request)

    return middleware


def _spared(request: HttpRequest, get_response: _Handler) -> HttpResponseBase:
    """Django exempts only paths from its redirect, so for that one step this call passes as TLS."""
    attributes: dict[str, Any] = vars(request)
    attributes["is_secure"] = lambda: True
    response = get_response(request)
    for cookie in response.cookies.values():
        cookie["secure"] = False  # or the client would not send it back
    return response


def _is_proxy(peer: str) -> bool:
    try:
        address = ipaddress.ip_address(peer.removeprefix("::ffff:"))
    except ValueError:
        return False
    return any(address in _network(entry) for entry in settings.AGENT_TRUSTED_PROXIES)


def _without_port(hop: str) -> str:
    """IIS and Azure add the client's port, which is new with each connection."""
    if hop.startswith("["):
        return hop[1:].partition("]")[0]
    return hop.partition(":")[0] if hop.count(":") == 1 else hop


_network = lru_cache(ipaddress.ip_network)
