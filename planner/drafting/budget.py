"""Counts tokens without the model's tokenizer, erring on the high side."""

import json
import re
from collections.abc import Iterable
from itertools import islice

# Many tokenizers give each digit a token, and each byte of a rare character.
_TOKEN = re.compile(rb"[A-Z]?[a-z]{1,5}|[A-Z]{1,2}|[\"{}\[\]:,]{1,2}|[^ ]| (?=[ 0-9])")


def tokens(text: str) -> int:
    return len(_TOKEN.findall(text.encode(errors="replace")))


def clipped(text: str, limit: int) -> str:
    """The start of a text that is within the limit."""
    data = text.encode(errors="replace")
    excess = next(islice(_TOKEN.finditer(data), max(limit, 0), None), None)
    return data[: excess.start() if excess else None].decode(errors="ignore")


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


class Budget:
    def __init__(self, left: int) -> None:
        self.left = left

    def take(self, items: Iterable[object], share: float) -> list[object]:
        """The first items that fit in this share of what is left."""
        allowance, taken = self.left * share, []
        for item in items:
            cost = tokens(as_json(item)) + 1
            if cost > allowance:
                break
            allowance -= cost
            self.left -= cost
            taken.append(item)
        return taken
