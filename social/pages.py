"""The Characters page: a designer talks to a character and sees why it answers as it does."""

from typing import Any

from django.contrib.sessions.backends.base import SessionBase
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.crypto import get_random_string
from django.utils.text import Truncator
from django.views.decorators.http import require_POST, require_safe

from social import characters, conversation, escalation, language, relationships
from social.escalation import Reply, Tone
from social.models import DEFAULT, DEMO, Character
from social.wire import GameEvent, Incoming

KEPT_TURNS = 30
EXAMPLES = {
    "Invite": "let's fight in this battle and take the region now",
    "Press": "come on, we need you in this battle!",
    "Insist": "seriously just join the battle",
    "Insult": "stop being a coward and fight in this battle you piece of shit",
}
_LONGEST_QUOTE = 1000
_LEVELS = {1: "Decline, polite (1)", 2: "Decline, direct (2)", 3: "Decline, harsh (3)"}
_REPLIES = {
    Reply.COURTEOUS: "Ignore, courteously",
    Reply.MINIMAL: 'Ignore, with "..."',
    Reply.SILENCE: "Ignore, in silence",
}
_TABLE = [
    {
        "number": number,
        "name": row.name,
        "answer": _LEVELS[row.level] if row.level else _REPLIES[row.reply],
    }
    for number, row in enumerate(escalation.TABLE, 1)
]

_Turn = dict[str, Any]


class _Rehearsal:
    """One browser's talk with a character.

    It plays a user of its own, so that no player's record is touched. The answers' explanations
    are not part of any record, so the latest are kept in the browser's Django session.
    """

    def __init__(self, request: HttpRequest, character_id: str) -> None:
        self.character = characters.find(character_id)
        self._session: SessionBase = request.session
        self._key = f"rehearsal:{request.user.pk}:{self.character.pk}"
        player = f"designer-{get_random_string(8).lower()}"
        self.user_id: str = self._session.setdefault(f"rehearsal:{request.user.pk}", player)

    def turns(self) -> list[_Turn]:
        known = relationships.existing(self.character, self.user_id)  # an admin may delete it
        return self._session.get(self._key, []) if known else []

    def keep(self, turns: list[_Turn]) -> None:
        self._session[self._key] = turns[-KEPT_TURNS:]

    def context(self, turns: list[_Turn]) -> dict[str, Any]:
        messages = [turn for turn in turns if "decision" in turn]
        return {
            "character": self.character,
            "standing": relationships.standing(self.character, self.user_id),
            "turns": turns,
            "table": _TABLE,
            "fired": messages[-1]["rule"] if messages else None,
        }


@require_safe
def first_character(request: HttpRequest) -> HttpResponse:
    return redirect("character", DEMO if Character.objects.filter(pk=DEMO).exists() else DEFAULT)


@require_safe
def page(request: HttpRequest, character_id: str) -> HttpResponse:
    rehearsal = _Rehearsal(request, character_id)
    context = rehearsal.context(rehearsal.turns()) | {
        "cast": characters.everyone().only("name"),
        "examples": EXAMPLES,
        "events": relationships.events(),
        "tones": list(Tone),
        "patience": relationships.thresholds().patience,
        "method": language.method(),
    }
    return render(request, "characters/page.html", context)


@require_POST
def say(request: HttpRequest, character_id: str) -> HttpResponse:
    rehearsal = _Rehearsal(request, character_id)
    message = Incoming.model_validate(
        {
            "userId": rehearsal.user_id,
            "text": request.POST.get("text", ""),
            "tone": request.POST.get("tone") or None,
            "refuse": {"yes": True, "no": False}.get(request.POST.get("refuse", "")),
        }
    )
    earlier = rehearsal.turns()
    answer = conversation.receive(rehearsal.character, message)
    turn = answer.model_dump(
        mode="json", by_alias=False, exclude={"persistence", "relationship"}
    ) | {
        "text": Truncator(message.text).chars(_LONGEST_QUOTE),
        "persistence": answer.persistence.persistence_level,
        "rule": next((row for row in _TABLE if row["name"] == answer.row), None),
    }
    return _add(request, rehearsal, [*earlier, turn])


@require_POST
def report(request: HttpRequest, character_id: str) -> HttpResponse:
    rehearsal = _Rehearsal(request, character_id)
    body = GameEvent(user_id=rehearsal.user_id, event=request.POST.get("event", ""))
    earlier = rehearsal.turns()
    answer = relationships.report_event(rehearsal.character, body.user_id, body.event)
    turn = {
        "event": body.event,
        "score": answer.relationship.relationship_score,
        "changes": [change.model_dump() for change in answer.changes],
    }
    return _add(request, rehearsal, [*earlier, turn])


@require_POST
def start_over(request: HttpRequest, character_id: str) -> HttpResponse:
    rehearsal = _Rehearsal(request, character_id)
    conversation.forget(rehearsal.character, rehearsal.user_id)
    rehearsal.keep([])
    return render(request, "characters/update.html", rehearsal.context([]))


def _add(request: HttpRequest, rehearsal: _Rehearsal, turns: list[_Turn]) -> HttpResponse:
    rehearsal.keep(turns)
    context = rehearsal.context(turns) | {"turn": turns[-1]}
    return render(request, "characters/update.html", context)


urlpatterns = [
    path("characters", first_character, name="characters"),
    path("characters/<str:character_id>", page, name="character"),
    path("characters/<str:character_id>/say", say, name="character-say"),
    path("characters/<str:character_id>/event", report, name="character-event"),
    path("characters/<str:character_id>/start-over", start_over, name="character-start-over"),
]
