"""A review's proposals side by side, ready for a template."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from orchestration.conflicts import enacting
from orchestration.conflicts.answers import Option
from orchestration.conflicts.designs import ACTIONS, Part, compare
from orchestration.conflicts.models import ConflictReview
from planner.scene.changes import Change
from sessions_app.levels.models import SANDBOX, Editor

_MAX_ROWS = 60
_MAX_TEXT = 600
_LEAD_IN = 40
_MAX_PICTURES = 6
_WORD_GAP = re.compile(r"_|(?<=[a-z])(?=[A-Z])")


@dataclass(frozen=True)
class Row:
    label: str
    cells: list[str | None]
    """None where a design lacks this part."""
    differs: bool


@dataclass(frozen=True)
class Picture:
    changes: Sequence[Change]
    editor: Editor | None


@dataclass(frozen=True)
class Comparison:
    review: ConflictReview
    options: Sequence[Option]
    rows: list[Row]
    left_out: int
    differences: int

    @classmethod
    def of(cls, review: ConflictReview) -> "Comparison":
        options = Option.all_of(review)
        parts = compare([option.proposed_design for option in options])
        # Differences come first, so that a long design cannot hide them.
        parts.sort(key=lambda part: not part.differs)
        rows = [_row(part, len(options)) for part in parts[:_MAX_ROWS]]
        return cls(review, options, rows, len(parts) - len(rows), sum(p.differs for p in parts))

    @cached_property
    def pictures(self) -> list[Picture | None]:
        """A column for each option. Once a review has ended, its level is no longer the same."""
        review = self.review
        if review.status != ConflictReview.Status.OPEN or not self.edits_the_level:
            return []
        proposals = (o.proposal_for(review.target_element_id) for o in self.options[:_MAX_PICTURES])
        edits = [enacting.changes_of(p, review.editor_id, by=review.owner) for p in proposals]
        editor = Editor.objects.filter(pk=review.editor_id or SANDBOX).first()
        drawn = [Picture(changes, editor) if changes else None for changes in edits]
        return drawn + [None] * (len(self.options) - len(drawn)) if any(edits) else []

    @property
    def edits_the_level(self) -> bool:
        return any(option.steps or option.problem for option in self.options)


def _row(part: Part, columns: int) -> Row:
    values = part.values.values()
    # Without its quotes, the text "3" would look the same as the number.
    bare = all(isinstance(value, str) and value and value == value.strip() for value in values)
    texts = [str(value) if bare else json.dumps(value, ensure_ascii=False) for value in values]
    start = max(0, _shared_start(texts) - _LEAD_IN) if part.differs and len(texts) > 1 else 0
    shown = {index: _excerpt(text, start) for index, text in zip(part.values, texts, strict=True)}
    return Row(_in_words(part.path), [shown.get(index) for index in range(columns)], part.differs)


def _in_words(path: Sequence[str | int]) -> str:
    """actions[0].params.deltaLocation reads as "actions 1, delta location"."""
    text = ""
    for depth, step in enumerate(path):
        if isinstance(step, int):
            text += f" {step + 1}"
        elif (depth, step, path[0]) != (2, "params", ACTIONS):
            text += ", " + _WORD_GAP.sub(" ", step[:_MAX_TEXT]).lower()
    return text.removeprefix(", ")


def _shared_start(texts: Sequence[str]) -> int:
    pairs = enumerate(zip(min(texts), max(texts), strict=False))
    return next((index for index, (low, high) in pairs if low != high), len(min(texts)))


def _excerpt(text: str, start: int) -> str:
    """A long value is cut down to where the designs begin to differ."""
    if len(text) <= _MAX_TEXT:
        return text
    end = start + _MAX_TEXT
    return f"{'…' if start else ''}{text[start:end]}{'…' if end < len(text) else ''}"
