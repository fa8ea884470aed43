"""A face in memory, on a clock that its owner ticks. It needs no Django and no database."""

import math
from collections import deque
from typing import NamedTuple

from avatar import face
from avatar.looks import look_of
from avatar.mood import Feeling, Intent, Mood, MoodState, Outcome, apply, direct_intent, feeling

_KEPT_OUTCOMES = 100


class Snapshot(NamedTuple):
    id: str
    name: str
    mood: Mood
    intensity: float

    @property
    def scene(self) -> face.Metadata:
        return face.metadata(look_of(self.id))


class Agent:
    def __init__(self, avatar_id: str = "default", name: str = "Assistant") -> None:
        self.id, self.name = avatar_id, name
        self.initialize()

    def initialize(self) -> None:
        """Start afresh: neutral, at time 0."""
        self.outcomes: deque[tuple[int, Intent, Outcome]] = deque(maxlen=_KEPT_OUTCOMES)
        self._state = MoodState()
        self._elapsed = 0.0

    def get_avatar(self) -> Snapshot:
        return Snapshot(self.id, self.name, *feeling(self._state, self._now))

    def set_mood(self, mood: Mood | str, intensity: float | None = None) -> Outcome:
        return self.push_emotion_intent(direct_intent(self._state, mood, intensity, self._now))

    def push_emotion_intent(self, intent: Intent) -> Outcome:
        self._state, outcome = apply(self._state, intent, self._now)
        self.outcomes.append((self._now, intent, outcome))
        return outcome

    def tick(self, dt_ms: float) -> None:
        """Let time pass. A step that is negative or not finite counts as none."""
        if dt_ms > 0 and math.isfinite(self._elapsed + dt_ms):
            self._elapsed += dt_ms

    def generate_scene(self, avatar: Snapshot | None = None) -> list[face.Shape]:
        shown = avatar or self.get_avatar()
        return face.scene(Feeling(shown.mood, shown.intensity), self._now, shown.id)

    def generate_mutation_shapes(self) -> list[face.Shape]:
        return face.moving_shapes(feeling(self._state, self._now), self._now, self.id)

    @property
    def _now(self) -> int:
        return round(self._elapsed)
