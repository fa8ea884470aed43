from itertools import islice
from typing import Annotated, Any

from drf_spectacular.utils import extend_schema
from pydantic import Field
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from planner.wire.paging import Offset, clamped, in_query
from planner.wire.shapes import Wire
from sessions_app import callers
from sessions_app.logs import losses
from sessions_app.logs.store import Kind, log_store


class LogQuery(Wire):
    limit: Annotated[int, clamped(1, 50, default=50)] = 50
    offset: Annotated[Offset, Field(le=10_000)] = 0
    """How many of the newest entries to pass over."""


class LogReply(Wire):
    limit: int
    count: int
    entries: list[dict[str, Any]]
    warning: str | None = None
    """Why the latest entry could not be written, if it could not."""


@extend_schema(parameters=in_query(LogQuery), responses=LogReply)
@api_view(["GET"])
def latest(request: Request, kind: Kind) -> Response:
    """The latest log entries, oldest first."""
    callers.require_log_reader(request.user)
    query = LogQuery.model_validate(request.query_params.dict())
    page = list(islice(log_store().newest_first(kind), query.offset, query.offset + query.limit))
    warning = losses.ongoing.get(kind)
    return Response(
        LogReply(limit=query.limit, count=len(page), entries=page[::-1], warning=warning)
    )
