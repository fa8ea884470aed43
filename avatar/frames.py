"""The frames of the `ai-face.v1` protocol, as the text that goes on the wire."""

import json
from typing import TypedDict

from avatar import face
from avatar.face import SCHEMA
from avatar.looks import Look
from avatar.mood import MoodState, feeling
from avatar.speech import SHUT, Speech

PERIOD_SECONDS = 0.2
_BLINK_NOTICE_MS = 1000


class Frames(TypedDict):
    """One moment of a face, in both forms."""

    scene: str
    mutations: str


def hello(now: int) -> str:
    return _encode("hello", now, {"client": "callboard", "protocol": "display-transport.v1"})


def draw(
    avatar_id: str,
    state: MoodState,
    now: int,
    *,
    own_blinks: bool = False,
    look: Look | None = None,
    speech: Speech | None = None,
) -> Frames:
    """A viewer that does its own blinks gets open eyes, and the times at which to close them."""
    felt = feeling(state, now)
    # A frame is eased into, so it holds the shape that is due when the easing ends.
    mouth = speech.mouth(now + PERIOD_SECONDS * 1000) if speech else SHUT
    shapes = face.scene(felt, now, avatar_id, blinking=not own_blinks, look=look, mouth=mouth)
    moving = face.moving_shapes(felt, now, avatar_id, blinking=not own_blinks, mouth=mouth)
    updates = [{"op": "update", "id": shape["id"], "shape": shape} for shape in moving]
    extra: dict[str, object] = {}
    if speech and speech.captioned(now):
        timing = {"elapsedMs": now - speech.at, "durationMs": speech.duration}
        extra["speech"] = speech._asdict() | timing
    if own_blinks:
        extra["blinks"] = [at - now for at in face.blinks(now, now + _BLINK_NOTICE_MS, avatar_id)]
    return Frames(
        scene=_encode("set_scene", now, {"scene": {"schema": SCHEMA, "scene": shapes}, **extra}),
        mutations=_encode("apply_mutations", now, {"mutations": updates, **extra}),
    )


def _encode(kind: str, now: int, payload: dict[str, object]) -> str:
    envelope = {"schema": SCHEMA, "type": kind, "ts": now, "payload": payload}
    return json.dumps(envelope, separators=(",", ":"), allow_nan=False)
