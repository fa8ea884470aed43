"""Who is calling: the owner on loopback, and elsewhere a token's or a login's user."""

import contextlib
import copy
import functools
from collections.abc import Callable

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import AnonymousUser, User
from django.contrib.auth.views import redirect_to_login
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponseBase
from django_htmx.http import HttpResponseClientRedirect

from config.access.limits import count_request
from config.access.tokens import caller_for
from config.api.refusals import is_api, refusal
from config.env import is_loopback
from config.models import TOKEN_PREFIX

OWNER = "owner"
BY_COOKIE = "callboard.by_cookie"
_OWNER_RIGHTS = {"is_active": True, "is_staff": True, "is_superuser": True}
_PUBLIC_PATHS = frozenset({"/health", "/login"})


def owner() -> User:
    """The local superuser. It has no password until someone gives it one."""
    return copy.copy(_stored_owner())


@functools.cache
def _stored_owner() -> User:
    defaults = {**_OWNER_RIGHTS, "password": make_password(None)}
    user, _ = User.objects.get_or_create(username=OWNER, defaults=defaults)
    if settings.CALLER_IS_OWNER and not all(getattr(user, right) for right in _OWNER_RIGHTS):
        # With no login, nobody could give the rights back.
        User.objects.filter(pk=user.pk).update(**_OWNER_RIGHTS)
        user.refresh_from_db()
    return user


def forget_owner(**_: object) -> None:
    _stored_owner.cache_clear()


def create_owner(**_: object) -> None:
    forget_owner()
    with contextlib.suppress(DatabaseError):  # a partial migration may leave no user table
        owner()


def identify(peer: str, authorization: str) -> User | AnonymousUser | None:
    """The caller, or None when only a login session can tell. A bad token is nobody."""
    scheme, _, secret = authorization.strip().partition(" ")
    is_bearer, secret = scheme.lower() == "bearer", secret.strip()
    # Some clients insist on sending a key of some kind, so only one of ours displaces the owner.
    if is_local(peer) and not (is_bearer and secret.startswith(TOKEN_PREFIX)):
        return owner()
    return (caller_for(secret) or AnonymousUser()) if is_bearer else None


def is_local(peer: str) -> bool:
    # The peer is checked too, since another ASGI server may be bound wider than AGENT_HOST says.
    return settings.CALLER_IS_OWNER and is_loopback(peer)


class CallerMiddleware:
    """Sets `request.user` and turns strangers away, for pages and the API alike."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        meta = request.META
        peer = meta.get("REMOTE_ADDR", "")
        caller = identify(peer, meta.get("HTTP_AUTHORIZATION", ""))
        meta[BY_COOKIE] = caller is None
        vars(request)["logged_in"] = caller is None  # for templates
        if caller is not None:
            request.user = caller
        is_counted = not is_local(peer) and request.path != "/health"
        if is_counted and (wait := count_request(request.user, peer)):
            return _too_many(request, wait)
        if request.path in _PUBLIC_PATHS or request.user.is_authenticated:
            return self.get_response(request)
        if not is_api(request.path):
            return _to_login(request)
        response = refusal(
            request,
            401,
            "This server needs an account. Log in at /login, or send Authorization: Bearer TOKEN "
            "with a valid token from `callboard manage create_token USER`.",
        )
        response["WWW-Authenticate"] = "Bearer"
        return response


def _to_login(request: HttpRequest) -> HttpResponseBase:
    if request.headers.get("HX-Request"):  # or the login page would be swapped into a corner
        return HttpResponseClientRedirect(settings.LOGIN_URL, status=401)
    return redirect_to_login(request.get_full_path() if request.method == "GET" else "/")


def _too_many(request: HttpRequest, wait: int) -> HttpResponseBase:
    limit = f"{settings.AGENT_REQUESTS_PER_MINUTE:,} a minute (AGENT_REQUESTS_PER_MINUTE)"
    error = f"Too many requests: the limit is {limit}. Try again in {wait} s."
    response = refusal(request, 429, error)
    response["Retry-After"] = wait
    return response
