"""The face in a browser, with its control panel or bare for streaming software."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from avatar import service
from avatar.mood import Mood, Source
from avatar.wire import LookChange


@require_safe
def default_face(request: HttpRequest) -> HttpResponse:
    page = redirect("face", service.DEFAULT)
    if request.GET:
        page["Location"] += f"?{request.GET.urlencode()}"
    return page


@require_safe
def face(request: HttpRequest, avatar_id: str) -> HttpResponse:
    avatar = service.find(avatar_id)
    if request.GET.get("transparent", "0").lower() not in {"0", "false", "no", "off"}:
        return render(request, "face/bare.html", {"avatar": avatar})
    context = {
        "avatar": avatar,
        "avatars": service.everyone(),
        "moods": list(Mood),
        "sources": list(Source),
        "outcomes": service.outcomes(avatar_id),
    }
    return render(request, "face/page.html", context)


@require_safe
def outcomes(request: HttpRequest, avatar_id: str) -> HttpResponse:
    return render(request, "face/outcomes.html", {"outcomes": service.outcomes(avatar_id)})


@require_POST
def look(request: HttpRequest, avatar_id: str) -> HttpResponse:
    service.set_look(avatar_id, LookChange.model_validate(request.POST.dict()))
    return HttpResponse(status=204)


urlpatterns = [
    path("face", default_face, name="default-face"),
    path("face/<str:avatar_id>", face, name="face"),
    path("face/<str:avatar_id>/outcomes", outcomes, name="face-outcomes"),
    path("face/<str:avatar_id>/look", look, name="face-look"),
]
