"""A message and its answer.

The decision is stored with a line from the phrase book, in one transaction. A model may reword it
afterwards, so whatever happens to the model, no record reads as silence.
"""

import logging
from datetime import datetime
from typing import NamedTuple

from django.db import transaction

from social import escalation, language, reactions, records, relationships, requests, scoring, voice
from social.escalation import Reply, Ruling, Tone
from social.models import Action, Character, Message, Relationship
from social.wire import Answer, CharacterDecision, Incoming, Persistence, Spoken, Standing

__all__ = ["forget", "history", "receive"]

logger = logging.getLogger(__name__)

_MODEL_BROKE = "The model could not be asked. The phrase book was used instead."


class _Line(NamedTuple):
    """A stored reply, and what it takes to word it again."""

    message: Message
    situation: str
    seed: str
    recent: list[str]


def receive(character: Character, message: Incoming) -> Answer:
    reading = language.read(message.text)
    tone = message.tone or reading.tone
    example = requests.example_for(character, message, reading)

    with relationships.locked(character, message.user_id) as (relationship, now):
        window = records.Window(relationship, now)
        request = requests.identify(character, message, reading, example, window)
        persistence = window.persistence(request.key)
        standing = relationships.describe(relationship)
        repeats, score = persistence.persistence_level, standing.relationship_score
        relationship.messages.create(
            sender=Message.Sender.USER,
            text=message.text,
            tone=tone,
            request=request.key,
            refused=request.refused,
            example=request.example,
            vector=reading.vector,
            created_at=now,
        )
        ruling = step = action = None
        if request.refused:
            limits = relationships.thresholds()
            ruling = escalation.decide(repeats, score, tone, character.traits.power_harmony, limits)
            step = escalation.step_of(repeats, score, tone, limits)
        reasoning = _reasoning(message, request, ruling, tone, persistence, standing)
        line = _reply(character, relationship, ruling, now)
        if ruling:
            said = line.message.text if line else ""
            action = records.refuse(
                relationship, request.key, now, level=ruling.level, line=said, reason=reasoning
            )
        pestering = request.refused and repeats > 0
        reasons = scoring.conduct(tone, apology=reading.apology, pestering=pestering, score=score)
        changes = relationships.interact(relationship, reasons, now)

    reactions.to_message(character, reasons)
    wording = _reworded(character, line, action, message.text) if line else None
    return Answer(
        decision=_decision(message.user_id, ruling, wording, reasoning),
        tone=tone,
        persistence=persistence,
        relationship=standing,
        row=ruling.row if ruling else None,
        step=step,
        score=relationship.score,
        changes=changes,
        worded_by=wording.source if wording else None,
        note=wording.note if wording else None,
    )


def history(character: Character, user_id: str, limit: int = 50) -> list[Message]:
    """The latest messages of both sides, oldest first."""
    relationship = relationships.existing(character, user_id)
    if relationship is None:
        return []
    sides = (relationship.messages.filter(sender=side)[:limit] for side in Message.Sender)
    messages = [message for side in sides for message in side]
    return sorted(messages, key=lambda message: (message.created_at, message.pk))[-limit:]


def forget(character: Character, user_id: str) -> None:
    """Delete all that the character knows of the user."""
    with relationships.locked(character, user_id) as (relationship, _):
        relationship.delete()


def _reply(
    character: Character, relationship: Relationship, ruling: Ruling | None, now: datetime
) -> _Line | None:
    if ruling and ruling.reply is Reply.SILENCE:
        return None
    situation = ruling.situation if ruling else voice.Situation.ACCEPT
    seed = f"{character.id} {relationship.user_id} {relationship.interactions}"
    recent = records.last_lines(relationship)
    wording = voice.word(character, situation, seed=seed, recent=recent, text="", use_model=False)
    return _Line(records.say(relationship, wording.text, now), situation, seed, recent)


def _reworded(character: Character, line: _Line, action: Action | None, text: str) -> voice.Wording:
    stored = line.message.text
    if not (character.provider or character.model):
        return voice.Wording(stored, "phrases")
    try:
        new = voice.word(character, line.situation, seed=line.seed, recent=line.recent, text=text)
    except Exception:  # the decision is stored; an error now would make the game ask again
        logger.exception("%s could not word a reply", character.id)
        return voice.Wording(stored, "phrases", _MODEL_BROKE)
    if new.text != stored:
        with transaction.atomic():
            Message.objects.filter(pk=line.message.pk).update(text=new.text)
            if action:
                Action.objects.filter(pk=action.pk).update(content=new.text)
    return new


def _decision(
    user_id: str, ruling: Ruling | None, wording: voice.Wording | None, reasoning: str
) -> CharacterDecision:
    action = ruling.action if ruling else "accept"
    args = Spoken(
        user_id=user_id,
        message=wording.text if wording else None,
        level=ruling.level if ruling else None,
        send_response=wording is not None if action == "ignore" else None,
    )
    return CharacterDecision(action=action, args=args, reasoning=reasoning)


def _reasoning(
    message: Incoming,
    request: requests.Request,
    ruling: Ruling | None,
    tone: Tone,
    persistence: Persistence,
    standing: Standing,
) -> str:
    if ruling is None:
        return "The game accepts this." if message.refuse is False else "Nothing here is refused."
    if request.example:
        ground = f'It refuses requests like "{request.example}".'
    else:
        ground = "The game refuses this." if message.refuse else "It has refused this before."
    return (
        f"{ground} Persistence level {persistence.persistence_level},"
        f" {standing.relationship_type} relationship ({standing.relationship_score}),"
        f" {tone} tone. The rule: {ruling.row}."
    )
