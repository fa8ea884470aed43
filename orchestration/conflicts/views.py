from typing import Annotated
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from orchestration.conflicts import records, reviews
from orchestration.conflicts.answers import (
    RecordInfo,
    RecordList,
    RecordReset,
    RecordsForgotten,
    ReviewAnswer,
    ReviewChoice,
    ReviewInfo,
    ReviewList,
)
from orchestration.conflicts.models import AgentRecord, ConflictReview
from planner.wire.paging import Offset, clamped, in_query, page_of
from planner.wire.shapes import Wire


class ReviewQuery(Wire):
    status: ConflictReview.Status | None = None
    limit: Annotated[int, clamped(1, 100, default=20)] = 20
    offset: Offset = 0


class RecordQuery(Wire):
    limit: Annotated[int, clamped(1, 500, default=100)] = 100
    offset: Offset = 0


@extend_schema(operation_id="reviews_list", parameters=in_query(ReviewQuery), responses=ReviewList)
@api_view(["GET"])
def review_list(request: Request) -> Response:
    """List reviews, the newest first."""
    query = ReviewQuery.model_validate(request.query_params.dict())
    rows = reviews.visible_to(request.user).select_related("decided_by")
    if query.status:
        rows = rows.filter(status=query.status)
    shown, more = page_of(rows, query, ReviewInfo.of)
    return Response(ReviewList(count=len(shown), reviews=shown, has_more=more))


@extend_schema(responses=ReviewAnswer)
@api_view(["GET"])
def review(request: Request, review_id: UUID) -> Response:
    """Read a review, and its outcome once it has one."""
    return _answer(reviews.find(review_id, request.user))


@extend_schema(request=ReviewChoice, responses=ReviewAnswer)
@api_view(["POST"])
def decide(request: Request, review_id: UUID) -> Response:
    """Choose a proposal. Its editor actions become a session."""
    choice = ReviewChoice.model_validate(request.data)
    return _answer(reviews.decide(review_id, choice.proposal_id, by=request.user))


@extend_schema(request=None, responses=ReviewAnswer)
@api_view(["POST"])
def dismiss(request: Request, review_id: UUID) -> Response:
    """End a review with no winner."""
    return _answer(reviews.decide(review_id, None, by=request.user))


@extend_schema(parameters=in_query(RecordQuery), responses=RecordList)
@api_view(["GET"])
def record_list(request: Request) -> Response:
    """List how agents' proposals have fared in reviews."""
    query = RecordQuery.model_validate(request.query_params.dict())
    shown, more = page_of(AgentRecord.objects.all(), query, RecordInfo.of)
    return Response(RecordList(count=len(shown), records=shown, has_more=more))


@extend_schema(request=RecordReset, responses=RecordsForgotten)
@api_view(["POST"])
def reset(request: Request) -> Response:
    """Forget one agent's record, or everyone's."""
    agent_id = RecordReset.model_validate(request.data).agent_id
    count = records.reset([agent_id] if agent_id else None, by=request.user)
    return Response(RecordsForgotten(count=count))


def _answer(review: ConflictReview) -> Response:
    return Response(ReviewAnswer(review=ReviewInfo.of(review)))
