"""The mood machine. Pure: times are arguments, in unix milliseconds.

1. Only an intent changes a MoodState. Decay and the end of anger are read off the clock by
   `feeling`, so nothing has to run for time to pass.
2. An intent meets the checks in one order: confidence, cooldown, transitions, caps, budget.
"""

import math
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple


class Mood(StrEnum):
    NEUTRAL = "neutral"
    CALM = "calm"
    HAPPY = "happy"
    AMUSED = "amused"
    NERVOUS = "nervous"
    SAD = "sad"
    ANGRY = "angry"


class Source(StrEnum):
    INLINE = "INLINE"
    HYBRID = "HYBRID"
    POST = "POST"


MIN_CONFIDENCE = 0.2
ANGRY_CONFIDENCE = 0.8
DEFAULT_INTENSITY = 0.7
COOLDOWN_MS = 1_000
ANGRY_MS = 8_000
DECAY_MS = 75_000
BUDGET = 6
BUDGET_MS = 60_000
SKEW_MS = 1_000
"""How far the clocks of two processes may disagree. Any more, and the clock was set back."""

_FORCED_CALM = 0.35
_FADES_TO_CALM = 0.05
_FADES_TO_NEUTRAL = 0.02
_PRIORITY = {Source.POST: 0, Source.HYBRID: 1, Source.INLINE: 2}
_CAPS = {Mood.NEUTRAL: 0.0, Mood.CALM: 0.5, Mood.ANGRY: 0.6}
_AT_REST = {Mood.NEUTRAL, Mood.CALM}
_MAY_BECOME = {
    Mood.NEUTRAL: set(Mood),
    Mood.CALM: set(Mood),
    Mood.HAPPY: _AT_REST | {Mood.HAPPY, Mood.AMUSED},
    Mood.AMUSED: _AT_REST | {Mood.HAPPY, Mood.AMUSED},
    Mood.NERVOUS: _AT_REST | {Mood.NERVOUS, Mood.ANGRY},
    Mood.SAD: _AT_REST | {Mood.SAD, Mood.ANGRY},
    Mood.ANGRY: _AT_REST | {Mood.ANGRY},
}


@dataclass(frozen=True, slots=True)
class Intent:
    source: Source
    mood: Mood | str
    """A name that is not a Mood gives calm."""
    intensity: float
    confidence: float

    def clamped(self) -> "Intent":
        return replace(self, intensity=_unit(self.intensity), confidence=_unit(self.confidence))


class Feeling(NamedTuple):
    mood: Mood
    intensity: float


class Outcome(NamedTuple):
    accepted: bool
    reason: str


@dataclass(frozen=True, slots=True)
class MoodState:
    mood: Mood = Mood.NEUTRAL
    intensity: float = 0.0
    at: int = 0
    """When the mood had that intensity."""
    entered_at: int = 0
    last: Intent | None = None
    """The last accepted intent, which the next must outrank during the cooldown."""
    last_at: int = 0
    transitions: tuple[int, ...] = ()
    """When intents changed the mood, oldest first."""


_NEUTRAL = Feeling(Mood.NEUTRAL, 0.0)


def cap(mood: Mood) -> float:
    return _CAPS.get(mood, 1.0)


def feeling(state: MoodState, now: int) -> Feeling:
    if _set_back(state, now):
        return _NEUTRAL  # its age is unknown, and waiting for the clock would prolong anger
    if now <= state.at:
        return Feeling(state.mood, state.intensity)
    mood, intensity, since = state.mood, state.intensity, state.at
    if mood is Mood.ANGRY and now >= (end := state.entered_at + ANGRY_MS):
        intensity = min(intensity - (end - since) / DECAY_MS, _FORCED_CALM)
        mood, since = Mood.CALM, end
    intensity -= (now - since) / DECAY_MS
    if intensity <= _FADES_TO_NEUTRAL:
        return _NEUTRAL
    return Feeling(Mood.CALM if intensity <= _FADES_TO_CALM else mood, intensity)


def apply(state: MoodState, intent: Intent, now: int) -> tuple[MoodState, Outcome]:
    state = on_clock(state, now)
    now, intent = max(now, state.at), intent.clamped()
    if refusal := _refusal(state, intent, now):
        return state, Outcome(False, refusal)
    was = feeling(state, now)
    mood, reason = _landing(was.mood, intent)
    transitions, entered_at = within_budget_window(state.transitions, now), state.entered_at
    if mood is not was.mood:
        if len(transitions) >= BUDGET:
            wait = math.ceil((transitions[0] + BUDGET_MS - now) / 1000)
            reason = f"The budget of {BUDGET} mood changes a minute is spent; retry in {wait} s."
            calm = min(was.intensity, _FORCED_CALM)
            state = replace(state, mood=Mood.CALM, intensity=calm, at=now, entered_at=now)
            return state, Outcome(False, reason)
        transitions, entered_at = (*transitions, now), now
    intensity = min(intent.intensity, cap(mood))
    state = MoodState(mood, intensity, now, entered_at, intent, now, transitions)
    return state, Outcome(True, reason)


def direct_intent(state: MoodState, mood: Mood | str, intensity: float | None, now: int) -> Intent:
    """What setting a mood means. With no intensity, the present one carries over."""
    if intensity is None:
        intensity = feeling(state, now).intensity or DEFAULT_INTENSITY
    return Intent(Source.INLINE, mood, intensity, confidence=1.0)


def may_become(mood: Mood, other: Mood) -> bool:
    return other in _MAY_BECOME[mood]


def cooling_down(state: MoodState, now: int) -> bool:
    return state.last is not None and now - state.last_at < COOLDOWN_MS


def within_budget_window(times: tuple[int, ...], now: int) -> tuple[int, ...]:
    """A time in the future counts as now, so a clock set back neither frees nor jams a budget."""
    return tuple(min(time, now) for time in times if now - time < BUDGET_MS)


def on_clock(state: MoodState, now: int) -> MoodState:
    """After the clock was set back, start from neutral with the budget as it was."""
    if not _set_back(state, now):
        return state
    step = state.at - now
    return MoodState(at=now, entered_at=now, transitions=tuple(t - step for t in state.transitions))


def _set_back(state: MoodState, now: int) -> bool:
    return now < state.at - SKEW_MS


def _refusal(state: MoodState, intent: Intent, now: int) -> str:
    if intent.confidence < MIN_CONFIDENCE:
        return f"Its confidence is under {MIN_CONFIDENCE}."
    if state.last and cooling_down(state, now) and not _outranks(intent, state.last):
        wait = state.last_at + COOLDOWN_MS - now
        return f"The cooldown has {wait} ms left; only more priority or confidence overrides it."
    return ""


def _outranks(intent: Intent, other: Intent) -> bool:
    higher = _PRIORITY[intent.source] > _PRIORITY[other.source]
    return higher or intent.confidence > other.confidence


def _landing(current: Mood, intent: Intent) -> tuple[Mood, str]:
    if intent.mood not in _MAY_BECOME:
        return Mood.CALM, "The mood is unknown, so the face is calm."
    mood = Mood(intent.mood)
    sure = intent.source == Source.INLINE and intent.confidence >= ANGRY_CONFIDENCE
    if mood is Mood.ANGRY and not sure:
        needs = f"INLINE and a confidence of {ANGRY_CONFIDENCE}"
        return Mood.CALM, f"Anger needs {needs}, so the face is calm."
    if not may_become(current, mood):
        return Mood.CALM, f"The face cannot go straight from {current} to {mood}, so it is calm."
    return mood, f"The face is {mood}."


def _unit(number: float) -> float:
    return 0.0 if math.isnan(number) else min(1.0, max(0.0, number))
