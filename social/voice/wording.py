"""Words a decision. The character's model goes first; the phrase book never fails."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from django.conf import settings
from django.db.models import Q

from planner import providers
from social.models import Character, Phrase
from social.voice import phrases, prompting
from social.voice.phrases import Line, Situation, Style

# A player is waiting, and a line from the phrase book is better than a late one.
DEADLINE_SECONDS = 6


@dataclass(frozen=True)
class Wording:
    text: str
    source: Literal["phrases", "model"]
    note: str | None = None
    """Why the character's model was passed over."""


def word(
    character: Character,
    situation: str,
    *,
    seed: str,
    recent: Sequence[str],
    text: str,
    use_model: bool = True,
) -> Wording:
    """`recent` is what the character last said, newest first. Call it outside a transaction."""
    situation = Situation(situation)
    marked = settings.AGENT_SOCIAL_TRAIT_THRESHOLD
    styles = phrases.styles_of(character.traits, situation, seed, marked)
    note = None
    if use_model and (character.provider or character.model) and situation != Situation.MINIMAL:
        try:
            line = _from_model(character, situation, styles, recent, text)
            note = prompting.fault(line, situation, recent)
        except providers.ProviderError as error:
            note = str(error)
        if note is None:
            return Wording(line, "model")
        note += " The phrase book was used instead."
    return Wording(_from_book(character, situation, styles, seed, recent), "phrases", note)


def _from_model(
    character: Character,
    situation: Situation,
    styles: set[Style],
    recent: Sequence[str],
    text: str,
) -> str:
    provider = providers.ProviderName(character.provider) if character.provider else None
    messages = prompting.prompt(
        situation, styles, name=character.name, focus=character.focus, recent=recent, text=text
    )
    deadline = time.time() + min(DEADLINE_SECONDS, settings.AGENT_PROVIDER_TIMEOUT)
    choice = providers.choose(provider, character.model)
    return prompting.tidy(providers.complete(choice, messages, deadline=deadline))


def _from_book(
    character: Character,
    situation: Situation,
    styles: set[Style],
    seed: str,
    recent: Sequence[str],
) -> str:
    """A character's own phrases replace the book; phrases for everyone extend it."""
    rows = Phrase.objects.filter(Q(character=character) | Q(character=None), situation=situation)
    own: list[Line] = []
    shared = list(phrases.built_in()[situation])
    for row in rows.order_by("pk"):
        (own if row.character_id else shared).append(Line(row.style or Style.PLAIN, row.text))

    def pick(lines: list[Line]) -> str | None:
        name, focus = character.name, character.focus
        return phrases.pick(
            lines, situation, styles, name=name, focus=focus, seed=seed, recent=recent
        )

    line = pick(own) or pick(shared)
    assert line is not None  # every situation has plain lines that need no focus
    return line
