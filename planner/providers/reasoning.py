"""Separates a model's answer from the thinking that it wrote down first."""

import re

from pydantic_core import from_json

_OPENER = re.compile(r"<think(?:ing)?>", re.IGNORECASE)
_CLOSER = re.compile(r"</think(?:ing)?>", re.IGNORECASE)
_MAX_BLOCKS = 8


def without_reasoning(text: str) -> str:
    """Some chat templates write the opening tag themselves, and some models never close it."""
    for _ in range(_MAX_BLOCKS):
        text = text.strip()
        if _is_json(text):  # a tag inside a JSON string is data
            return text
        if not (closer := _CLOSER.search(text)):
            break
        before, after = text[: closer.start()], text[closer.end() :]
        text = after if after.strip() else _ahead_of_opener(before)
    return _OPENER.split(text, maxsplit=1)[0].strip()


def _ahead_of_opener(text: str) -> str:
    opener = _OPENER.search(text)
    return text[: opener.start()] if opener else ""


def _is_json(text: str) -> bool:
    try:
        from_json(text.removeprefix("```").removeprefix("json").removesuffix("```"))
    except ValueError:
        return False
    return True
