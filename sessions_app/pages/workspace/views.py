"""The Workspace: chats, the conversation, and the level with a plan drawn on it."""

from hashlib import sha256
from typing import Annotated, Any, Self
from uuid import UUID

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import render
from django.urls import path, reverse
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRedirect, replace_url
from pydantic import Field, ValidationError

from planner import grammar
from planner.providers import choose, preferences
from planner.providers.names import RULES_ONLY, ProviderName
from planner.wire.shapes import Wire
from sessions_app import callers
from sessions_app.chats import service as chats
from sessions_app.chats.models import Chat
from sessions_app.chats.wire import ChatChange
from sessions_app.gate.overview import Overview
from sessions_app.levels import access, store
from sessions_app.levels.models import SANDBOX
from sessions_app.pages.workspace import asking, editors, thread
from sessions_app.pages.workspace.examples import examples

PAGE_CHATS = 40
_MOST_COMPLETIONS = 6
_LONGEST_COMPLETED = 300
_DIGEST = "Callboard-Digest"
_LOST = "That address names a chat or an editor that is gone, or is not yours. This is a new chat."


class _Place(Wire):
    """What a tab is looking at. The page sends it along with each of its requests."""

    editor: str = SANDBOX
    chat: UUID | None = None
    session: UUID | None = None
    before: UUID | None = None
    q: Annotated[str, Field(max_length=200, pattern=r"^[^\x00]*$")] = ""
    archived: bool = False
    page: int = 1

    @classmethod
    def of(cls, values: QueryDict) -> Self:
        return cls.model_validate({key: values[key] for key in cls.model_fields if values.get(key)})

    @property
    def url(self) -> str:
        query = {"chat": str(self.chat)} if self.chat else {}
        if self.editor != SANDBOX:
            query["editor"] = self.editor
        return reverse("workspace", query=query)


@require_GET
def workspace(request: HttpRequest) -> HttpResponse:
    try:
        context = _context(request, _Place.of(request.GET))
    except (Http404, ValidationError):
        if request.headers.get("HX-Request"):
            raise
        context = _context(request, _Place()) | {"lost": _LOST}
    context |= editors.picker(context["editor"], request.user) | _models(context["chat"])
    return render(request, "workspace/page.html", context, status=404 if "lost" in context else 200)


@require_GET
def complete(request: HttpRequest) -> HttpResponse:
    scene = store.scene_of(access.find(_Place.of(request.GET).editor, request.user))
    text = request.GET.get("text", "")
    found = grammar.complete(text, scene) if len(text) <= _LONGEST_COMPLETED else []
    return JsonResponse({"completions": [t for t in found if t != text][:_MOST_COMPLETIONS]})


@require_GET
@gzip_page
def refresh(request: HttpRequest) -> HttpResponse:
    """Most news is of other chats, so a tab that already shows this is sent nothing."""
    response = render(request, "workspace/update.html", _context(request, _Place.of(request.GET)))
    response[_DIGEST] = sha256(response.content).hexdigest()
    is_shown = request.headers.get(_DIGEST) == response[_DIGEST]
    return HttpResponse(status=204) if is_shown else response


@require_GET
@gzip_page
def picker(request: HttpRequest) -> HttpResponse:
    editor = access.find(_Place.of(request.GET).editor, request.user)
    context = {"editor": editor, "no_query": QueryDict()}
    return render(request, "workspace/picker.html", context | editors.picker(editor, request.user))


@require_POST
def send(request: HttpRequest) -> HttpResponse:
    place = _Place.of(request.POST)
    chat = asking.ask(request)
    place = place.model_copy(update={"chat": chat.pk, "session": None, "before": None})
    response = render(request, "workspace/update.html", _context(request, place))
    response["Callboard-Chat"] = str(chat.pk)
    if asking.is_cancelled(request):
        response["Callboard-Cancelled"] = "true"
    return replace_url(response, place.url)


@require_GET
def steps(request: HttpRequest) -> HttpResponse:
    return render(request, "workspace/steps.html", {"steps": asking.steps(request)})


@require_POST
def cancel(request: HttpRequest) -> HttpResponse:
    asking.cancel(request)
    return HttpResponse(status=204)


@require_POST
def change(request: HttpRequest, chat_id: UUID) -> HttpResponse:
    archived = {"archive": True, "restore": False}.get(request.POST.get("do", ""))
    wanted = ChatChange(title=request.POST.get("title"), archived=archived)
    chats.update(chats.find(chat_id, request.user), title=wanted.title, archived=wanted.archived)
    return render(request, "workspace/update.html", _context(request, _Place.of(request.POST)))


@require_POST
def erase(request: HttpRequest, chat_id: UUID) -> HttpResponse:
    callers.require_person(request.user, "erase a chat")
    place = _Place.of(request.POST)
    chats.erase(chats.find(chat_id, request.user))
    return HttpResponseClientRedirect(_Place(editor=place.editor).url)


def _context(request: HttpRequest, place: _Place) -> dict[str, Any]:
    editor = access.find(place.editor, request.user)
    chat = chats.find(place.chat, request.user) if place.chat else None
    said = thread.read(chat, before=place.before) if chat else thread.Thread()
    found = chats.search(place.q, by=request.user, include_archived=True)
    if place.archived or not place.q.strip():  # a search looks in the archive too
        found = found.filter(archived=place.archived)
    return {
        "place": place,
        "no_query": QueryDict(),
        "editor": editor,
        "editor_param": None if editor.is_sandbox else editor.id,
        "chat": chat,
        "chats": Paginator(found, PAGE_CHATS).get_page(place.page),
        "thread": said,
        "shown": _shown(said.cards, place.session),
        "examples": examples(editor) if not said.items else [],
    }


def _shown(cards: list[Overview], wanted: UUID | None) -> Overview | None:
    """The plan beside the map: the one asked for, else the newest that is open, else the last."""

    def rank(card: Overview) -> tuple[bool, bool]:
        return card.session.pk == wanted, not card.ended

    return max(reversed(cards), key=rank, default=None)


def _models(chat: Chat | None) -> dict[str, Any]:
    """The picker's options, set to the chat's last model or else to the default one."""
    rules = f"{ProviderName.LOCAL}/{RULES_ONLY}"
    options = {
        f"{option.provider}/{option.model}": f"{option.model} ({option.provider})"
        for option in preferences.listed()
    } | {rules: "Rules only"}
    default = choose(None, None)
    candidates = [f"{chat.provider}/{chat.model}"] if chat else []
    candidates.append(f"{default.provider}/{default.label}")
    chosen = next((value for value in candidates if value in options), rules)
    return {"models": options.items(), "chosen_model": chosen}


urlpatterns = [
    path("", workspace, name="workspace"),
    path("workspace/refresh", refresh, name="workspace-refresh"),
    path("workspace/editors", picker, name="workspace-editors"),
    path("workspace/complete", complete, name="workspace-complete"),
    path("workspace/send", send, name="workspace-send"),
    path("workspace/steps", steps, name="workspace-steps"),
    path("workspace/cancel", cancel, name="workspace-cancel"),
    path("workspace/chats/<uuid:chat_id>", change, name="workspace-change"),
    path("workspace/chats/<uuid:chat_id>/erase", erase, name="workspace-erase"),
]
