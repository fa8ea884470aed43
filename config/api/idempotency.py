"""Makes a POST safe to repeat: with an `Idempotency-Key` header, it runs at most once.

The key is committed before the view starts, and the answer is added afterwards. So no transaction
spans the work, and a crash in between leaves a key with no answer, which never runs again.
"""

import hashlib
import logging
import re
from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from config.api.refusals import MCP_PATHS, is_api, refusal
from config.models import IdempotencyKey
from planner.providers.redaction import redact
from sessions_app.callers import agent_name

HEADER = "Idempotency-Key"
REPLAYED = "Idempotent-Replayed"
_CHARACTERS = r"[A-Za-z0-9_.:/+=-]{1,255}"
# The IETF draft puts the key in quotes, and most clients do not.
KEY_PATTERN = f'^({_CHARACTERS}|"{_CHARACTERS}")$'
# Nothing tells a slow request from one whose process died, except its age.
_PRESUMED_DEAD = timedelta(minutes=15)

logger = logging.getLogger(__name__)


def takes_key(method: str | None, path: str) -> bool:
    # Django only admits an MCP call; its tool runs after the middleware has returned.
    return method == "POST" and is_api(path) and path not in MCP_PATHS


class IdempotencyMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        key = request.META.get("HTTP_IDEMPOTENCY_KEY")
        if key is None or not takes_key(request.method, request.path) or not request.user.pk:
            return self.get_response(request)
        if not re.fullmatch(KEY_PATTERN, key):
            return refusal(
                request,
                400,
                f"The {HEADER} header must be 1 to 255 letters, digits or any of _.:/+=-,"
                " such as a UUID.",
            )
        fingerprint = _fingerprint(request)
        stored, is_new = _reserve(request, key.strip('"'), fingerprint)
        if not is_new:
            return _repeat(request, stored, fingerprint)
        response = self.get_response(request)
        try:
            _keep(stored, response)
        except DatabaseError:  # The work is done, so its answer must still go out.
            logger.exception("The answer to POST %s could not be kept", request.path)
        return response


def _fingerprint(request: HttpRequest) -> str:
    """Keyed, since a body may hold a secret that a plain hash would let someone guess at."""
    content = request.get_full_path().encode() + b"\n" + request.body
    return salted_hmac(__name__, content, algorithm="sha256").hexdigest()


def _reserve(request: HttpRequest, key: str, fingerprint: str) -> tuple[IdempotencyKey, bool]:
    """The unique digest decides a race. An agent's keys are apart from its person's."""
    whose = f"{request.user.pk}\n{agent_name(request.user)}\n{key}"
    digest = hashlib.sha256(whose.encode()).hexdigest()
    IdempotencyKey.objects.expired().filter(digest=digest).delete()
    return IdempotencyKey.objects.get_or_create(
        digest=digest, defaults={"fingerprint": fingerprint}
    )


def _keep(stored: IdempotencyKey, response: HttpResponse) -> None:
    """A failure is kept too: it may have come after some of the work was committed."""
    text = response.text
    IdempotencyKey.objects.filter(pk=stored.pk).update(
        status=response.status_code,
        content_type=response.get("Content-Type", ""),
        answer=text if redact(text) == text else None,
    )


def _repeat(request: HttpRequest, first: IdempotencyKey, fingerprint: str) -> HttpResponse:
    if first.fingerprint != fingerprint:
        return refusal(
            request,
            422,
            f"This {HEADER} was used with another route or body in the last"
            f" {settings.AGENT_IDEMPOTENCY_HOURS} hours. Give each request a key of its own.",
        )
    if first.answer is not None:
        headers = {REPLAYED: "true"}
        return HttpResponse(first.answer, first.content_type, first.status, headers=headers)
    earlier = f"The first request with this {HEADER}"
    if first.status is not None:
        return refusal(
            request,
            409,
            f"{earlier} was answered with status {first.status}. The answer held a secret, so it"
            " was not kept. Nothing ran again.",
        )
    if timezone.now() - first.created_at > _PRESUMED_DEAD:
        return refusal(
            request,
            409,
            f"{earlier} was never answered, and may have taken effect. Check whether it did"
            " before you send it with a new key.",
        )
    response = refusal(
        request,
        409,
        f"{earlier} has no answer yet: it is still running, or the server stopped during it."
        " Send this again shortly, with the same key.",
    )
    response["Retry-After"] = 1
    return response
