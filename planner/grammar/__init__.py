"""The rule planner: from a designer's words to commands, with no model. Pure: no Django or clock.

A request passes through `words`, `terms`, `segments` and the readers in `edits`, and meets the
scene in `planning`. A word that no stage accounts for means that nothing is changed.
"""

from planner.grammar.completion import complete
from planner.grammar.readings import Edit, NoEdit, NotUnderstood, Question, Reading
from planner.grammar.understanding import understand

__all__ = ["Edit", "NoEdit", "NotUnderstood", "Question", "Reading", "complete", "understand"]
