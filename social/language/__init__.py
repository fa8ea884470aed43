"""What a message sounds like, and whether it asks for something again. English only.

Word rules always work. With the `embeddings` extra and its model, MiniLM's vectors join them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from django.conf import settings

from social.escalation import Tone
from social.language import encoder, tone
from social.language.heads import Table, Trees, stored
from social.language.repeats import Earlier, Matcher
from social.language.text import plain

__all__ = ["Earlier", "Reading", "method", "read", "refused", "repeated"]


@dataclass(frozen=True)
class Reading:
    text: str
    tone: Tone
    apology: bool
    vector: bytes
    """Empty with word rules. Store it, and hand it back in `Earlier`."""


def read(text: str) -> Reading:
    model = encoder.load(settings.AGENT_EMBEDDINGS_DIR)
    sentence = plain(text)
    vector = model.encode(sentence) if model else b""
    heard = tone.judge(sentence, vector, Table(**stored("tone", bool(model))["table"]))
    sincere = heard not in (Tone.HOSTILE, Tone.MANIPULATIVE)
    return Reading(text, heard, sincere and tone.apologises(sentence), vector)


def repeated(reading: Reading, earlier: Sequence[Earlier]) -> int | None:
    """The index of the earlier message (oldest first) that this one presses again."""
    return _matcher().repeated(Earlier(reading.text, reading.vector), earlier)


def refused(reading: Reading, examples: Sequence[str]) -> str | None:
    """The example that this message asks for."""
    index = _matcher().refused(Earlier(reading.text, reading.vector), examples)
    return None if index is None else examples[index]


def method() -> Literal["embeddings", "rules"]:
    """Never loads the model, so a damaged one shows here only after the first message."""
    return "embeddings" if encoder.available(settings.AGENT_EMBEDDINGS_DIR) else "rules"


def _matcher() -> Matcher:
    model = encoder.load(settings.AGENT_EMBEDDINGS_DIR)
    head = stored("repeats", bool(model))
    return Matcher(Table(**head["stance"]), Trees(head["trees"]), model)
