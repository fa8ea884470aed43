from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from avatar import face, service
from avatar.mood import feeling
from avatar.speech import SHUT
from avatar.wire import (
    AvatarAnswer,
    AvatarInfo,
    AvatarList,
    IntentAnswer,
    IntentInfo,
    IntentList,
    IntentRequest,
    LookChange,
    MoodRequest,
    NewAvatar,
    SayAnswer,
    SayRequest,
    SceneAnswer,
    SceneDocument,
)


@extend_schema(methods=["GET"], operation_id="avatars_list", responses=AvatarList)
@extend_schema(methods=["POST"], request=NewAvatar, responses=AvatarAnswer)
@api_view(["GET", "POST"])
def avatars(request: Request) -> Response:
    """List the avatars, or create one."""
    now = service.now()
    if request.method == "POST":
        body = NewAvatar.model_validate(request.data)
        return Response(AvatarAnswer(avatar=AvatarInfo.of(service.create(body.id, body.name), now)))
    found = tuple(AvatarInfo.of(each, now) for each in service.everyone())
    return Response(AvatarList(count=len(found), avatars=found))


@extend_schema(responses=AvatarAnswer)
@api_view(["GET"])
def avatar(request: Request, avatar_id: str) -> Response:
    """Read an avatar's present mood."""
    return Response(AvatarAnswer(avatar=AvatarInfo.of(service.find(avatar_id), service.now())))


@extend_schema(request=MoodRequest, responses=IntentAnswer)
@api_view(["POST"])
def mood(request: Request, avatar_id: str) -> Response:
    """Set a mood: an INLINE intent with full confidence."""
    body = MoodRequest.model_validate(request.data)
    return _answered(service.set_mood(avatar_id, body.mood, body.intensity))


@extend_schema(methods=["GET"], responses=IntentList)
@extend_schema(methods=["POST"], request=IntentRequest, responses=IntentAnswer)
@api_view(["GET", "POST"])
def intents(request: Request, avatar_id: str) -> Response:
    """Read the latest intents and their outcomes, or push one."""
    if request.method == "POST":
        body = IntentRequest.model_validate(request.data)
        return _answered(service.push(avatar_id, body.intent()))
    found = tuple(map(IntentInfo.model_validate, service.outcomes(avatar_id)))
    return Response(IntentList(count=len(found), intents=found))


@extend_schema(responses=SceneAnswer)
@api_view(["GET"])
def scene(request: Request, avatar_id: str) -> Response:
    """Draw the face as it is now."""
    found, now = service.find(avatar_id), service.now()
    mouth = found.speech.mouth(now) if found.speech else SHUT
    shapes = face.scene(feeling(found.state, now), now, found.id, look=found.look, mouth=mouth)
    return Response(SceneAnswer(scene=SceneDocument(scene=shapes)))


@extend_schema(request=SayRequest, responses=SayAnswer)
@api_view(["POST"])
def say(request: Request, avatar_id: str) -> Response:
    """Speak a line: the mouth moves, and viewers show a caption."""
    speech = service.say(service.find(avatar_id).id, SayRequest.model_validate(request.data).text)
    return Response(SayAnswer(text=speech.text, duration_ms=speech.duration))


@extend_schema(request=LookChange, responses=AvatarAnswer)
@api_view(["PATCH"])
def look(request: Request, avatar_id: str) -> Response:
    """Change an avatar's colours, hair or headwear."""
    changed = service.set_look(avatar_id, LookChange.model_validate(request.data))
    return Response(AvatarAnswer(avatar=AvatarInfo.of(changed, service.now())))


def _answered(answer: service.Answer) -> Response:
    info = AvatarInfo.of(answer.avatar, answer.shown_at)
    return Response(IntentAnswer(accepted=answer.accepted, reason=answer.reason, avatar=info))
