"""A picture of what a connected editor's viewport shows."""

from base64 import b64decode

from django.core.exceptions import ValidationError

from sessions_app.callers import Caller
from sessions_app.levels import access, questions
from sessions_app.levels.questions import Kind, NoAnswer

__all__ = ["LARGEST", "NoAnswer", "screenshot"]

LARGEST = (1920, 1080)
_SMALLEST = 16


def screenshot(
    editor_id: str, *, by: Caller, width: int = 1280, height: int = 720, seconds: float = 15
) -> bytes:
    """A PNG file. It waits for the editor, so call it outside any transaction.

    Raises NoAnswer, with a reason for people, if the editor is the sandbox, is not connected, has
    an older plugin, or draws nothing in time.
    """
    if not (_SMALLEST <= width <= LARGEST[0] and _SMALLEST <= height <= LARGEST[1]):
        most = " by ".join(map(str, LARGEST))
        raise ValidationError(f"A screenshot is from {_SMALLEST} by {_SMALLEST} to {most} pixels.")
    editor, size = access.find(editor_id, by), {"width": width, "height": height}
    if not (image := questions.ask(editor, Kind.SCREENSHOT, size, seconds=seconds).get("image")):
        raise NoAnswer(f"{editor} answered without a picture.")
    return b64decode(image)
