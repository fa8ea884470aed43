"""Separates a model's answer from the thinking that it wrote down first."""

import re

from pydantic_core import from_json

_TAG = r"(?:seed:)?(?:think|thinking|thought|reasoning)"
# Qwen and DeepSeek, Gemma, Magistral, Kimi, Command.
_OPENER = re.compile(rf"<{_TAG}>|<\|channel>|\[THINK\]|◁think▷|<\|START_THINKING\|>", re.IGNORECASE)
_CLOSER = re.compile(
    rf"</{_TAG}>|<channel\|>|\[/THINK\]|◁/think▷|<\|END_THINKING\|>", re.IGNORECASE
)
_MAX_BLOCKS = 8

# gpt-oss writes messages on channels. Some servers drop the marks, and leave the words.
_CHANNEL = "<|channel|>"
_FINAL = re.compile(r"<\|channel\|>\s*final.{0,80}?<\|message\|>|assistantfinal", re.DOTALL)
_END = re.compile(r"<\|(?:end|return|call)\|>")


def without_reasoning(text: str) -> str:
    """Some chat templates write the opening tag themselves, and some models never close it."""
    for _ in range(_MAX_BLOCKS):
        text = text.strip()
        if is_one_object(text):  # a tag inside a JSON string is data
            return text
        if _CHANNEL in text or (text.startswith("analysis") and _FINAL.search(text)):
            text = _final_channel(text)
        elif closer := _CLOSER.search(text):
            before, after = text[: closer.start()], text[closer.end() :]
            text = after if after.strip() else _ahead_of_opener(before)
        else:
            return _OPENER.split(text, maxsplit=1)[0].strip()
    return ""


def is_one_object(text: str) -> bool:
    """Whether the text is a whole JSON object, perhaps fenced, and nothing else."""
    bare = text.strip().removeprefix("```").removeprefix("json").removesuffix("```")
    try:
        return isinstance(from_json(bare), dict)
    except ValueError:
        return False


def _final_channel(text: str) -> str:
    *earlier, last = _FINAL.split(text)
    if earlier:
        return _END.split(last)[0]
    *earlier, last = _END.split(text)
    if not earlier or _CHANNEL in last:
        return ""
    return last.removeprefix("<|start|>assistant").removeprefix("<|message|>")


def _ahead_of_opener(text: str) -> str:
    opener = _OPENER.search(text)
    return text[: opener.start()] if opener else ""
