"""Takes the composer's prompt to the gate, and lets its sender watch it or call it off."""

from dataclasses import replace
from functools import partial
from typing import Any

from django.core.cache import cache
from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpRequest, QueryDict

from planner.modes import Mode
from planner.providers import choose
from planner.scene.level import CannotApply
from planner.scene.plan import Action
from planner.scene.problems import Kind
from planner.wire.json import BadJson, parse_json
from planner.wire.shapes import Wire
from sessions_app import callers
from sessions_app.chats import service as chats
from sessions_app.chats.models import Chat
from sessions_app.gate import proposals, start, typed
from sessions_app.gate.policy import OverLimit
from sessions_app.gate.wire import SessionAnswer, StartRequest, brief_task
from sessions_app.levels import access, store
from sessions_app.levels.models import SANDBOX
from sessions_app.logs import logged_call, note
from sessions_app.pages.map import panels

# Far longer than a provider may take, so that a flag outlives the request that it stops.
_FLAG_SECONDS = 3600
_TICKET_LENGTH = 64


class _Fault(Wire):
    """A row of the Problems list, or with no actor a whole group."""

    fix: Kind
    actor: str | None = None


def ask(request: HttpRequest) -> Chat:
    """A first prompt makes its chat, which is dropped again if the prompt is refused."""
    with logged_call("session", request):
        task = StartRequest.model_validate(_fields(request.POST))
        choice = choose(task.provider, task.model)
        user, is_first = request.user, task.chat_id is None
        chat = chats.find(task.chat_id, user) if task.chat_id else chats.create(by=user)
        task = task.model_copy(update={"chat_id": chat.pk})
        note(request, request=brief_task(task), provider=choice)
        try:
            cancelled, on_step = partial(is_cancelled, request), partial(_add_step, request)
            if "fix" in request.POST:
                answer = _fix(request, task, chat)
            else:
                answer = typed.start(task, choice, by=user, cancelled=cancelled, on_step=on_step)
        except Exception:
            if is_first:
                chats.erase(chat)
            raise
        note(request, decision=answer.decision.brief())
    return chats.update(chat, archived=False) if chat.archived else chat


def _fix(request: HttpRequest, task: StartRequest, chat: Chat) -> SessionAnswer:
    """It always waits, whatever the composer's mode: nobody has yet seen what it does."""
    fault, by = _Fault.model_validate(request.POST.dict()), request.user
    editor = access.find(task.editor_id or SANDBOX, by)
    try:
        command = panels.remedy(store.level_of(editor), fault.fix, fault.actor)
    except CannotApply as reason:
        raise ValidationError(str(reason)) from None
    considered = proposals.consider(
        [Action.of(command)],
        by=by,
        client=callers.agent_name(by),
        title=task.prompt,
        editor_id=editor.id,
        over_limit=OverLimit.ASK,
        mode=Mode.CHAT,
    )
    return start.open_session(replace(considered, chat=chat), start.START_ROUTE)


def cancel(request: HttpRequest) -> None:
    """The flag is in the cache because the waiting request may be in another process."""
    if flag := _key("cancelled", request):
        cache.set(flag, True, _FLAG_SECONDS)


def is_cancelled(request: HttpRequest) -> bool:
    flag = _key("cancelled", request)
    return bool(flag and cache.get(flag))


def steps(request: HttpRequest) -> list[str]:
    """What the model has done so far, for the request with this ticket."""
    key = _key("steps", request)
    return list(cache.get(key, ()) if key else ())


def _add_step(request: HttpRequest, step: str) -> None:
    if key := _key("steps", request):
        cache.set(key, [*steps(request), step], _FLAG_SECONDS)


def _key(kind: str, request: HttpRequest) -> str | None:
    ticket = (request.POST or request.GET).get("ticket", "")
    sound = ticket.isascii() and ticket.isalnum() and len(ticket) <= _TICKET_LENGTH
    return f"{kind}:{request.user.pk}:{ticket}" if sound else None


def _fields(form: QueryDict) -> dict[str, Any]:
    provider, _, model = form.get("model", "").partition("/")
    optional = {
        "mode": form.get("mode"),
        "provider": provider,
        "model": model,
        "chatId": form.get("chat"),
    }
    return {
        "prompt": form.get("prompt", ""),
        "overLimit": "ask",
        "editorId": form.get("editor") or SANDBOX,
        "context": {"selectionNames": _selection(form)},
        **{name: value for name, value in optional.items() if value},
    }


def _selection(form: QueryDict) -> object:
    """`selected` is a JSON list of names. A page of release 0.1.0 repeats `selection` instead."""
    try:
        return parse_json(form.get("selected", "").encode(), if_blank=form.getlist("selection"))
    except BadJson as error:
        raise BadRequest(f"The field selected {error}.") from None
