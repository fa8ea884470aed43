"""Rate limits. Each check counts the attempt, and gives the seconds to wait, or 0 to go ahead."""

import hashlib
import ipaddress
import math
import time
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from django.core.cache import cache
from django.db.models import Q
from django.utils import timezone

from config.models import LoginAttempt
from sessions_app.callers import agent_name

_MINUTE = 60
_LOGIN_WINDOW = timedelta(minutes=5)
_NAMES_AN_ADDRESS = 3  # a studio may sit behind one address
_ADDRESSES_A_NAME = 10


def count_request(caller: User | AnonymousUser, peer: str) -> int:
    """An agent is counted apart from its person, so that a runaway one cannot lock them out."""
    who = f"{caller.pk}:{agent_name(caller)}" if caller.is_authenticated else _network(peer)
    minute, second = divmod(int(time.time()), _MINUTE)
    key = f"requests:{minute}:{_hashed(who)}"
    return _MINUTE - second if _increment(key) > settings.AGENT_REQUESTS_PER_MINUTE else 0


def count_login(name: str, peer: str, browser: str = "") -> int:
    """A `browser` that has logged in under this name is counted alone, so no guess locks it out.

    The row is written before the count, so that attempts sent at once cannot all slip by.
    """
    now, limit = timezone.now(), settings.AGENT_LOGIN_ATTEMPTS
    LoginAttempt.objects.filter(created_at__lte=now - _LOGIN_WINDOW).delete()
    attempt = LoginAttempt.objects.create(name=name_key(name), address=browser or _network(peer))
    others = LoginAttempt.objects.exclude(pk=attempt.pk).order_by("-created_at")
    limits = [(Q(name=attempt.name, address=attempt.address), limit)]
    if not browser:
        limits += [
            (Q(address=attempt.address), limit * _NAMES_AN_ADDRESS),
            (Q(name=attempt.name), limit * _ADDRESSES_A_NAME),
        ]
    blocking = [
        row.created_at for same, most in limits for row in others.filter(same)[most - 1 : most]
    ]
    if not blocking:
        return 0
    attempt.delete()  # waiting must help
    return max(1, math.ceil((max(blocking) + _LOGIN_WINDOW - now).total_seconds()))


def forgive_login(name: str, peer: str, browser: str = "") -> None:
    LoginAttempt.objects.filter(name=name_key(name), address=browser or _network(peer)).delete()


def _increment(key: str) -> int:
    for _ in range(2):  # another process may add the key in between
        try:
            return cache.incr(key)
        except ValueError:
            if cache.add(key, 1, 2 * _MINUTE):
                break
    return 1


def name_key(typed: str) -> str:
    return _hashed(User.normalize_username(typed.strip()[:1000]).casefold())


def _hashed(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def _network(peer: str) -> str:
    """One IPv6 machine may use any address of its /64."""
    try:
        address = ipaddress.IPv6Address(peer)
    except ValueError:
        return peer[:64]
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
