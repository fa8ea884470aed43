"""The rule planner: from a designer's words to commands, with no model."""

from planner.grammar.readings import Edit, NoEdit, NotUnderstood, Question, Reading

__all__ = ["Edit", "NoEdit", "NotUnderstood", "Question", "Reading"]
