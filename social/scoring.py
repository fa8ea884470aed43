"""How a relationship's score moves. Pure: times and amounts are arguments."""

from datetime import datetime, timedelta
from typing import Literal

from social.escalation import Tone

MAX_SCORE = 100
TIME = "time"
CORRECTION = "correction"
CONDUCT = {"insult": -10, "manipulation": -4, "pestering": -3, "courtesy": 2, "apology": 6}
EVENTS = {
    "help": 15,
    "trade": 10,
    "follow": 5,
    "like": 3,
    "agree": 3,
    "ignore": 0,
    "disagree": -3,
    "dislike": -5,
    "attack": -20,
}

RelationshipType = Literal["enemy", "cautious", "neutral", "ally"]

_OFFENCES = {Tone.HOSTILE: "insult", Tone.MANIPULATIVE: "manipulation"}


def type_of(score: int, ally: int) -> RelationshipType:
    if score < 0:
        return "enemy" if score <= -ally else "cautious"
    return "ally" if score >= ally else "neutral"


def conduct(tone: Tone, *, apology: bool, pestering: bool, score: int) -> list[str]:
    """The reasons for which a message moves the score. An offence cancels any kind word."""
    offences = [_OFFENCES[tone]] if tone in _OFFENCES else []
    if pestering:
        offences.append("pestering")
    if offences:
        return offences
    if apology and score < 0:
        return ["apology"]
    return ["courtesy"] if tone is Tone.POLITE else []


def moved(score: int, delta: int, ceiling: int = MAX_SCORE) -> int:
    """A rise stops at the ceiling, but a score that is above it already stays there."""
    return max(-MAX_SCORE, min(score + delta, max(score, ceiling)))


def mended(score: int, since: datetime, now: datetime, per_day: float) -> tuple[int, datetime]:
    """The whole points that time has given back, and when the last of them was earned."""
    points = min(-score, int((now - since) / timedelta(days=1) * per_day))
    return (points, since + timedelta(days=points / per_day)) if points > 0 else (0, since)
