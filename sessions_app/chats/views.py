from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from planner.wire.paging import in_query, page_of
from sessions_app.chats import service, wire
from sessions_app.chats.models import Chat


class Chats(APIView):
    @extend_schema(
        operation_id="chats_list", parameters=in_query(wire.ChatsQuery), responses=wire.ChatsReply
    )
    def get(self, request: Request) -> Response:
        """The caller's chats: open ones first, then by latest activity."""
        query = wire.ChatsQuery.model_validate(request.query_params.dict())
        found = service.search(query.q, by=request.user, include_archived=query.include_archived)
        page, more = page_of(found, query, wire.ChatInfo.of)
        return Response(wire.ChatsReply(count=len(page), has_more=more, chats=list(page)))

    @extend_schema(request=wire.NewChat, responses=wire.ChatReply)
    def post(self, request: Request) -> Response:
        """Start a chat."""
        body = wire.NewChat.model_validate(request.data)
        return _answer(service.create(body.title, by=request.user))


class OneChat(APIView):
    @extend_schema(responses=wire.ChatReply)
    def get(self, request: Request, chat_id: str) -> Response:
        return _answer(service.find(chat_id, request.user))

    @extend_schema(request=wire.ChatChange, responses=wire.ChatReply)
    def patch(self, request: Request, chat_id: str) -> Response:
        """Rename, archive or restore a chat."""
        body = wire.ChatChange.model_validate(request.data)
        chat = service.find(chat_id, request.user)
        return _answer(service.update(chat, title=body.title, archived=body.archived))

    @extend_schema(responses={200: wire.ArchivedReply})
    def delete(self, request: Request, chat_id: str) -> Response:
        """Archive a chat. Its history stays."""
        service.update(service.find(chat_id, request.user), archived=True)
        return Response(wire.ArchivedReply())


class Details(APIView):
    @extend_schema(parameters=in_query(wire.DetailsQuery), responses=wire.DetailsReply)
    def get(self, request: Request, chat_id: str) -> Response:
        """A chat's entries, oldest first."""
        query = wire.DetailsQuery.model_validate(request.query_params.dict())
        page, more = _entries(service.find(chat_id, request.user), query)
        return Response(wire.DetailsReply(count=len(page), has_more=more, details=page))

    @extend_schema(request=wire.NewEntry, responses=wire.DetailReply)
    def post(self, request: Request, chat_id: str) -> Response:
        """Add an entry of the client's own, such as the outcome of a plan."""
        body = wire.NewEntry.model_validate(request.data)
        chat = service.find(chat_id, request.user)
        entry = service.post(chat, route=body.route, summary=body.summary, payload=body.payload)
        return Response(wire.DetailReply(detail=wire.EntryInfo.of(entry)))


@extend_schema(parameters=in_query(wire.HistoryQuery), responses=wire.HistoryReply)
@api_view(["GET"])
def history(request: Request, chat_id: str) -> Response:
    """A chat's latest entries, oldest first."""
    query = wire.HistoryQuery.model_validate(request.query_params.dict())
    page, more = _entries(service.find(chat_id, request.user), query)
    return Response(wire.HistoryReply(count=len(page), has_more=more, history=page))


def _answer(chat: Chat) -> Response:
    return Response(wire.ChatReply(chat=wire.ChatInfo.of(chat)))


def _entries(chat: Chat, query: wire.DetailsQuery) -> tuple[list[wire.EntryInfo], bool]:
    """A page, and whether older entries exist."""
    rows = service.latest(chat, query.limit + 1, before=query.before)
    return [wire.EntryInfo.of(entry) for entry in rows[-query.limit :]], len(rows) > query.limit
