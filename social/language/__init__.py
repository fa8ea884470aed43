"""What a message sounds like, and whether it asks for something again. English only."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from social.escalation import Tone

__all__ = ["Earlier", "Reading", "method", "read", "refused", "repeated"]

_TONES = {
    Tone.HOSTILE: r"\byou(?:'re| are)? (?:\w+ ){0,2}(?:idiot|moron|useless|stupid|shit|suck)|fuck you|, idiot",
    Tone.MANIPULATIVE: r"if you really|you owe me|a real friend",
    Tone.POLITE: r"please|thank|sorry",
}
_SMALL = {"the", "you", "and", "this", "that", "please", "just", "your", "now", "for", "can"}


@dataclass(frozen=True)
class Reading:
    text: str
    tone: Tone
    apology: bool
    vector: bytes


class Earlier(NamedTuple):
    text: str
    vector: bytes


def read(text: str) -> Reading:
    tone = next((t for t, cue in _TONES.items() if re.search(cue, text.lower())), Tone.NEUTRAL)
    return Reading(text, tone, bool(re.search("sorry|apolog", text.lower())), b"")


def repeated(reading: Reading, earlier: Sequence[Earlier]) -> int | None:
    shared = [i for i, one in enumerate(earlier) if _words(one.text) & _words(reading.text)]
    return shared[-1] if shared else None


def refused(reading: Reading, examples: Sequence[str]) -> str | None:
    return next((one for one in examples if _words(one) & _words(reading.text)), None)


def method() -> Literal["embeddings", "rules"]:
    return "rules"


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w{3,}", text.lower())) - _SMALL
