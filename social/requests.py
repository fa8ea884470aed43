"""Which request a message makes, and whether the character refuses it."""

from typing import NamedTuple

from social import language
from social.language import Earlier, Reading
from social.models import Character, Message
from social.records import Window, hashed_request, typed_request
from social.wire import Incoming

_COMPARED = 20


class Request(NamedTuple):
    key: str
    refused: bool
    example: str = ""
    """The entry of `refuses` that the refusal rests on. Empty if it was the game's choice."""


def example_for(character: Character, message: Incoming, reading: Reading) -> str:
    """The entry of `refuses` that a message asks for. It may be slow, so hold no lock."""
    if message.refuse is not None or not character.refuses:
        return ""
    named = typed_request(message.request_type or "")
    by_type = (example for example in character.refuses if typed_request(example) == named)
    return next(by_type, None) or language.refused(reading, character.refuses) or ""


def identify(
    character: Character, message: Incoming, reading: Reading, example: str, window: Window
) -> Request:
    refusing = bool(message.refuse or example)
    if message.request_type:
        key = typed_request(message.request_type)
    elif repeated := _repeated(reading, window, refusing, example):
        key = repeated.request
    else:
        key = hashed_request("text", example or message.text)
    if refusing or message.refuse is False:
        return Request(key, refusing, example)
    # "Come on!" is like nothing in `refuses`. The last answer stands, unless its ground has gone.
    last = window.asking_for(key).first()
    if last and last.refused and last.example in ("", *character.refuses):
        return Request(key, True, last.example)
    return Request(key, False)


def _repeated(reading: Reading, window: Window, refusing: bool, example: str) -> Message | None:
    if refusing:
        # What `refuses` covers is not a repeat of something that it does not cover.
        found = {each for each in window.refused()[:_COMPARED] if each.example or not example}
    else:  # small talk must not push a refusal out of memory
        found = {*window.refused()[: _COMPARED // 2], *window.asked()[: _COMPARED // 2]}
    earlier = sorted(found, key=lambda each: (each.created_at, each.pk))
    index = language.repeated(reading, [Earlier(each.text, bytes(each.vector)) for each in earlier])
    return None if index is None else earlier[index]
