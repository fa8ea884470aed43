from drf_spectacular.utils import OpenApiParameter, PolymorphicProxySerializer, extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from planner.wire.paging import page_of
from social import characters, conversation, relationships, tools
from social.wire import (
    Answer,
    CharacterAnswer,
    CharacterChange,
    CharacterInfo,
    CharacterList,
    CharactersQuery,
    EventAnswer,
    GameEvent,
    Incoming,
    NewCharacter,
    ToolAnswer,
)

_TOOL_ARGUMENTS = PolymorphicProxySerializer(
    "CharacterToolArguments",
    serializers=[tool.arguments for tool in tools.TOOLS.values()],  # type: ignore[misc]
    resource_type_field_name=None,
)


@extend_schema(
    methods=["GET"],
    operation_id="characters_list",
    parameters=[CharactersQuery],  # type: ignore[list-item]
    responses=CharacterList,
)
@extend_schema(methods=["POST"], request=NewCharacter, responses=CharacterAnswer)
@api_view(["GET", "POST"])
def cast(request: Request) -> Response:
    """List the characters, or create one."""
    if request.method == "POST":
        made = characters.create(NewCharacter.model_validate(request.data), by=request.user)
        return Response(CharacterAnswer(character=CharacterInfo.of(made)))
    query = CharactersQuery.model_validate(request.query_params.dict())
    page, more = page_of(characters.everyone(), query, CharacterInfo.of)
    return Response(CharacterList(count=len(page), has_more=more, characters=page))


@extend_schema(methods=["GET"], responses=CharacterAnswer)
@extend_schema(methods=["PATCH"], request=CharacterChange, responses=CharacterAnswer)
@api_view(["GET", "PATCH"])
def character(request: Request, character_id: str) -> Response:
    """Read a character, or change the fields given."""
    if request.method == "PATCH":
        body = CharacterChange.model_validate(request.data)
        found = characters.update(character_id, body, by=request.user)
    else:
        found = characters.find(character_id)
    return Response(CharacterAnswer(character=CharacterInfo.of(found)))


@extend_schema(request=Incoming, responses=Answer)
@api_view(["POST"])
def messages(request: Request, character_id: str) -> Response:
    """Say something to a character, and get its decision."""
    found = characters.find(character_id)
    return Response(conversation.receive(found, Incoming.model_validate(request.data)))


@extend_schema(request=GameEvent, responses=EventAnswer)
@api_view(["POST"])
def events(request: Request, character_id: str) -> Response:
    """Report what a user did in the game, which moves the score."""
    found, body = characters.find(character_id), GameEvent.model_validate(request.data)
    return Response(relationships.report_event(found, body.user_id, body.event))


@extend_schema(
    parameters=[OpenApiParameter("name", str, OpenApiParameter.PATH, enum=list(tools.TOOLS))],
    request=_TOOL_ARGUMENTS,
    responses=ToolAnswer,
)
@api_view(["POST"])
def tool(request: Request, character_id: str, name: str) -> Response:
    """Run one of a character's four tools. The body is its arguments."""
    return Response(ToolAnswer(result=tools.run(characters.find(character_id), name, request.data)))
