"""The face's MCP tools and resources, under the names that AIFace gave them."""

from collections.abc import Callable
from typing import NamedTuple

from pydantic import Field

from avatar import displays, mood, service
from avatar.mood import Mood, Source
from avatar.wire import AvatarInfo, IntentRequest, MoodRequest, Wire


class Face(Wire):
    avatar_id: str = Field(
        service.DEFAULT, max_length=200, description="The default is the assistant's face."
    )


class Emotion(Face, MoodRequest):
    pass


class EmotionIntent(Face, IntentRequest):
    timestamp: float | None = Field(
        None, description="Unix milliseconds. It has no effect: the rules go by the server's clock."
    )


class Felt(Wire):
    status: str = Field(
        "success",
        description="The call was understood. `accepted` says whether the rules let the intent in.",
    )
    accepted: bool
    reason: str
    mood: Mood
    intensity: float
    source: Source | None = None


class Resource(NamedTuple):
    name: str
    description: str
    media_type: str
    read: Callable[[], str]


def get_current_emotion(arguments: Face) -> AvatarInfo:
    """Read the avatar's present mood and its intensity."""
    return AvatarInfo.of(service.find(arguments.avatar_id.strip()), service.now())


def list_displays() -> list[dict[str, object]]:
    """List the native displays that show a face, and whether each is connected."""
    return [display._asdict() for display in displays.status()]


def set_emotion(arguments: Emotion) -> Felt:
    """Set the avatar's mood. Its rules may cap, soften or drop it: read accepted and reason."""
    return _felt(service.set_mood(arguments.avatar_id.strip(), arguments.mood, arguments.intensity))


def push_emotion_intent(arguments: EmotionIntent) -> Felt:
    """Suggest a mood with a source (INLINE outranks HYBRID, then POST) and a confidence. A weak
    or hasty intent is dropped: read accepted and reason."""
    return _felt(service.push(arguments.avatar_id.strip(), arguments.intent()), arguments.source)


def _felt(answer: service.Answer, source: Source | None = None) -> Felt:
    face = AvatarInfo.of(answer.avatar, answer.shown_at)
    return Felt(
        accepted=answer.accepted,
        reason=answer.reason,
        mood=face.mood,
        intensity=face.intensity,
        source=source,
    )


def _spec() -> str:
    return f"""# The face (ai-face.v1)

An avatar is a face with one mood and an intensity from 0 to 1. Callboard draws it as a scene of
shapes (background, face, brows, eyes and mouth) and sends that to browsers and native displays:
`set_scene` after each accepted intent, and `apply_mutations` every 200 ms for blinks and breath.

Change the mood with `set_emotion` or `push_emotion_intent`. An intent meets these checks in order:

1. With a confidence under {mood.MIN_CONFIDENCE} it is dropped.
2. For {mood.COOLDOWN_MS} ms after an accepted intent it is dropped, unless it has more confidence
   or a higher source (INLINE, then HYBRID, then POST).
3. A change that is not allowed lands on calm. See ai-face://resources/emotions.
4. Its intensity is cut to the mood's cap.
5. After {mood.BUDGET} changes in {mood.BUDGET_MS // 1000} s the next is refused, and the face
   turns calm.

A full intensity fades away in {mood.DECAY_MS // 1000} s.
"""


def _emotions() -> str:
    rows = "\n".join(map(_row, Mood))
    return f"""# Emotions

| Mood | Highest intensity | May become |
|---|---|---|
{rows}

Anger needs the source INLINE and a confidence of {mood.ANGRY_CONFIDENCE}, and ends in calm after
{mood.ANGRY_MS // 1000} s.
"""


def _row(start: Mood) -> str:
    ends = ", ".join(end for end in Mood if mood.may_become(start, end))
    return f"| {start} | {mood.cap(start):g} | {ends} |"


def _state() -> str:
    return get_current_emotion(Face()).model_dump_json()


READING = (get_current_emotion, list_displays)
CHANGING = (set_emotion, push_emotion_intent)
RESOURCES = {
    f"ai-face://resources/{resource.name}": resource
    for resource in (
        Resource("spec", "How the face works, and its rules.", "text/markdown", _spec),
        Resource("emotions", "The moods, their caps and changes.", "text/markdown", _emotions),
        Resource("state", "The assistant's present mood.", "application/json", _state),
    )
}
