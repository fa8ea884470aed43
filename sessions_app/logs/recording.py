"""Turns a call of a view into a log entry."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import wraps
from typing import Any, TypeVar, cast
from uuid import uuid4

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.db import DatabaseError
from django.http import HttpRequest, RawPostDataException
from pydantic import BaseModel, ValidationError
from pydantic_core import to_jsonable_python
from rest_framework.request import Request
from rest_framework.response import Response

from planner.providers import Choice, choose
from planner.providers.redaction import redact_within
from planner.wire.errors import explain
from sessions_app.logs import losses
from sessions_app.logs.sample import SAMPLE_BYTES, sample
from sessions_app.logs.store import Kind, log_store

_View = TypeVar("_View", bound=Callable[..., Any])

_CALL = "callboard.logged_call"


@dataclass
class _Call:
    started: float
    body_start: bytes
    id: str = field(default_factory=lambda: str(uuid4()))
    notes: dict[str, object] = field(default_factory=dict)


def logged(kind: Kind) -> Callable[[_View], _View]:
    """Log every call of an `@api_view`, and add `requestId` to its answer. Goes outermost."""

    def decorate(view: _View) -> _View:
        @wraps(view)
        def logged_view(request: HttpRequest, *args: Any, **kwargs: Any) -> Response:
            call = request.META[_CALL] = _Call(time.perf_counter(), _body_start(request))
            try:
                response: Response = view(request, *args, **kwargs)
            except Exception as crash:
                _record(kind, request, call, error=f"{type(crash).__name__}: {crash}")
                raise
            answer = (
                _plain(response.data) if isinstance(response.data, BaseModel) else response.data
            )
            response.data = {**(answer or {}), "requestId": call.id}
            failed = response.status_code >= 400 or response.data.get("ok") is False
            error = response.data.get("error", response.reason_phrase) if failed else None
            _record(kind, request, call, error=error)
            return response

        return cast(_View, logged_view)

    return decorate


@contextmanager
def logged_call(kind: Kind, request: HttpRequest) -> Iterator[None]:
    """`@logged` for the work of a plain Django view, which refuses by raising."""
    call = request.META[_CALL] = _Call(time.perf_counter(), _body_start(request))
    try:
        yield
    except Exception as error:
        reason = explain(error) if isinstance(error, ValidationError) else str(error)
        _record(kind, request, call, error=reason or type(error).__name__)
        raise
    _record(kind, request, call, error=None)


def request_id(request: Request | HttpRequest) -> str:
    """The id that the answer and the log entry of a `@logged` call share."""
    call: _Call = request.META[_CALL]
    return call.id


def note(request: Request | HttpRequest, /, **fields: object) -> None:
    """Add fields to a `@logged` call's entry: pydantic models, plain values or a `Choice`."""
    request.META[_CALL].notes.update(fields)


def _record(kind: Kind, request: HttpRequest, call: _Call, *, error: str | None) -> None:
    try:
        log_store().append(kind, redact_within(_entry(kind, request, call, error)))
    except Exception as failure:  # The work is done, so its answer must still go out.
        losses.report(kind, failure)
    else:
        losses.ongoing.pop(kind, None)


def _entry(kind: Kind, request: HttpRequest, call: _Call, error: str | None) -> dict[str, Any]:
    user = getattr(request, "user", None)
    fields = {
        "id": call.id,
        "requestId": call.id,
        "timestamp": datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        "route": request.path,
        "caller": user.get_username() if user and user.is_authenticated else None,
        "durationMs": round((time.perf_counter() - call.started) * 1000),
        "ok": error is None,
        **call.notes,
    }
    if error is not None:
        fields |= {"request": {"rawBodySample": sample(call.body_start)}, "error": error}
    if kind == "task" and fields.get("provider") is None:
        fields["provider"] = _default_provider()
    noted = {name: _described(value) for name, value in fields.items() if value is not None}
    return _plain(noted)


def _default_provider() -> object:
    try:
        return choose(None, None)
    except DatabaseError:  # The entry that reports a broken database must not need one.
        return {"name": settings.AGENT_PROVIDER}


def _body_start(request: HttpRequest) -> bytes:
    """Read ahead of the view: Django keeps a body read this way, but the parser uses it up."""
    try:
        return request.body[:SAMPLE_BYTES]
    except (RequestDataTooBig, RawPostDataException, OSError):
        return b""  # The view meets the same fault, and words the refusal.


def _described(value: object) -> object:
    if isinstance(value, Choice):
        return {
            "name": value.provider,
            "model": value.label,
            "adapter": value.adapter,
            "configured": value.configured,
        }
    return value


def _plain(fields: BaseModel | dict[str, object]) -> dict[str, Any]:
    plain: dict[str, Any] = to_jsonable_python(fields, by_alias=True, exclude_none=True)
    return plain
