"""The rule planner: from a designer's words to commands, with no model. Pure: no Django or clock.

Sentences are data, in `forms/` and `words/`. docs/grammar.md follows a request through the rest.
"""

from planner.grammar.completion import complete, understand
from planner.grammar.readings import Edit, Errand, NoEdit, NotUnderstood, Question, Reading

__all__ = [
    "Edit",
    "Errand",
    "NoEdit",
    "NotUnderstood",
    "Question",
    "Reading",
    "complete",
    "understand",
]
