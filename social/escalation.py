"""How firmly to say no. Whether to say no is decided elsewhere.

More persistence, a worse score, or a hostile or manipulative tone never softens the answer.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, NamedTuple


class Tone(StrEnum):
    NEUTRAL = "neutral"
    POLITE = "polite"
    HOSTILE = "hostile"
    MANIPULATIVE = "manipulative"


class Reply(StrEnum):
    DECLINE = "decline"
    COURTEOUS = "courteous"
    MINIMAL = "minimal"
    SILENCE = "silence"


class Ruling(NamedTuple):
    action: Literal["decline", "ignore"]
    level: int | None
    reply: Reply
    row: str

    @property
    def situation(self) -> str:
        """The phrase book's name for this answer."""
        return f"decline_{self.level}" if self.level else self.reply.value


@dataclass(frozen=True)
class Thresholds:
    trait: float = 0.3
    """A trait is high above this, and low below its negative."""
    patience: int = 20
    """A score above this is one step more patient; below its negative, one step less."""


class Row(NamedTuple):
    name: str
    tones: frozenset[Tone]
    from_step: int
    power: Literal["low", "high"] | None
    reply: Reply
    level: int | None = None


_HOSTILE = frozenset({Tone.HOSTILE})
_POLITE = frozenset({Tone.POLITE})
_CIVIL = frozenset(Tone) - _HOSTILE

# The first match wins.
TABLE = (
    Row("hostile, to a character that seeks harmony", _HOSTILE, 0, "low", Reply.SILENCE),
    Row("hostile, step 2 or more", _HOSTILE, 2, None, Reply.SILENCE),
    Row("hostile, step 1", _HOSTILE, 1, None, Reply.DECLINE, 3),
    Row("hostile, step 0, to a character that seeks power", _HOSTILE, 0, "high", Reply.DECLINE, 3),
    Row("hostile, step 0", _HOSTILE, 0, None, Reply.DECLINE, 2),
    Row("polite, step 2 or more", _POLITE, 2, None, Reply.COURTEOUS),
    Row("neutral or manipulative, step 3 or more", _CIVIL, 3, None, Reply.SILENCE),
    Row("neutral or manipulative, step 2", _CIVIL, 2, None, Reply.MINIMAL),
    Row("not hostile, step 1", _CIVIL, 1, None, Reply.DECLINE, 2),
    Row("not hostile, step 0", _CIVIL, 0, None, Reply.DECLINE, 1),
)
_USUAL = Thresholds()


def step_of(persistence: int, score: int, tone: Tone, thresholds: Thresholds = _USUAL) -> int:
    impatience = (score < -thresholds.patience) - (score > thresholds.patience)
    return max(0, persistence + impatience) + (tone is Tone.MANIPULATIVE)


def decide(
    persistence: int, score: int, tone: Tone, power: float, thresholds: Thresholds = _USUAL
) -> Ruling:
    step = step_of(persistence, score, tone, thresholds)
    pole = "high" if power > thresholds.trait else "low" if power < -thresholds.trait else None
    row = next(
        row
        for row in TABLE
        if tone in row.tones and step >= row.from_step and row.power in (None, pole)
    )
    return Ruling("decline" if row.level else "ignore", row.level, row.reply, row.name)
