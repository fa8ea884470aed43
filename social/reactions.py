"""What a character's face makes of a user. These are intents, so the avatar's rules decide."""

from collections.abc import Sequence

from django.conf import settings

from avatar import service as faces
from avatar import work
from avatar.mood import Intent, Mood, Source
from social.models import Character

_ANGRY = Intent(Source.INLINE, Mood.ANGRY, intensity=0.6, confidence=0.9)
_HURT = Intent(Source.INLINE, Mood.SAD, intensity=0.7, confidence=0.9)
_UNEASY = Intent(Source.HYBRID, Mood.NERVOUS, intensity=0.5, confidence=0.6)
_SOOTHED = Intent(Source.HYBRID, Mood.CALM, intensity=0.4, confidence=0.6)
_PLEASED = Intent(Source.HYBRID, Mood.HAPPY, intensity=0.7, confidence=0.7)
_LET_DOWN = Intent(Source.HYBRID, Mood.SAD, intensity=0.4, confidence=0.6)

_BY_REASON = {
    "insult": _ANGRY,
    "attack": _ANGRY,
    "manipulation": _UNEASY,
    "pestering": _UNEASY,
    "apology": _SOOTHED,
    "courtesy": _SOOTHED,
}


def to_message(character: Character, reasons: Sequence[str]) -> None:
    if reasons:
        _show(character, _BY_REASON[reasons[0]])


def speak(character: Character, line: str) -> None:
    faces.say(character.avatar_id, line)


def to_event(character: Character, event: str, worth: int) -> None:
    if worth:
        _show(character, _BY_REASON.get(event, _PLEASED if worth > 0 else _LET_DOWN))


def _show(character: Character, intent: Intent) -> None:
    gentle = character.traits.power_harmony < -settings.AGENT_SOCIAL_TRAIT_THRESHOLD
    if intent is _ANGRY:
        work.reach(_HURT if gentle else _ANGRY, character.avatar_id)
    else:
        faces.push(character.avatar_id, intent)
