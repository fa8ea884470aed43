from typing import Annotated

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from planner.scene.problems import Kind
from planner.scene.report import ProblemReport
from planner.wire.paging import Offset, clamped, in_query
from planner.wire.shapes import Wire
from sessions_app.levels import access, store


class ProblemQuery(Wire):
    kind: Kind | None = None
    limit: Annotated[int, clamped(1, 1000, default=100)] = 100
    offset: Offset = 0


@extend_schema(parameters=in_query(ProblemQuery), responses=ProblemReport)
@api_view(["GET"])
def problems(request: Request, editor_id: str) -> Response:
    """List what is wrong with an editor's level, each with its fix where there is one."""
    level = store.level_of(access.find(editor_id, request.user))
    query = ProblemQuery.model_validate(request.query_params.dict())
    page = slice(query.offset, query.offset + query.limit)
    return Response(ProblemReport.of(level, [query.kind] if query.kind else (), page))
