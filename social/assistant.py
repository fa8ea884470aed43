"""The assistant is the character `default`. The gate decides what it refuses; this is how."""

from social import characters, escalation, language, records, relationships, voice
from social.escalation import Reply
from social.models import DEFAULT

__all__ = ["refuse"]


def refuse(user_id: str, request: str, *, text: str, reason: str) -> str:
    """Record a refusal, and give the words to add to its reason: none the first time.

    `request` is the same for the same thing, however it was worded. The text gives the tone and is
    not kept, since any caller may read a character's records. The score does not move.
    """
    character, tone = characters.find(DEFAULT), language.read(text).tone
    key = records.hashed_request("edit", request)
    with relationships.locked(character, user_id) as (relationship, now):
        ruling = escalation.decide(
            records.Window(relationship, now).refusals_of(key),
            relationship.score,
            tone,
            character.traits.power_harmony,
            relationships.thresholds(),
        )
        # Where a character would fall silent, the assistant is at its firmest.
        level = ruling.level or 3
        situation = ruling.situation if ruling.reply is Reply.COURTEOUS else f"decline_{level}"
        line = ""
        if level > 1:
            seed = f"{user_id} {relationship.interactions}"
            recent = records.last_lines(relationship)
            line = voice.word(
                character, situation, seed=seed, recent=recent, text="", use_model=False
            ).text
            records.say(relationship, line, now)
        records.refuse(relationship, key, now, level=level, line=line or reason, reason=reason)
        relationships.interact(relationship, (), now)
    return line
