"""What every sense needs."""

from collections.abc import Callable

from planner.grammar.terms import Term

# Verbs that also name a thing.
AS_NOUN = {
    "scale": ("field", "scale"),
    "position": ("field", "location"),
    "place": ("field", "location"),
    "rot": ("field", "rotation"),
    "offset": ("keyword", "gap"),
    "space": ("keyword", "gap"),
    "point": ("field", "location"),
    "line": ("shape", "row"),
    "stack": ("keyword", "pile"),
    "pile": ("keyword", "pile"),
    "turn": ("field", "rotation"),
    "spin": ("field", "rotation"),
    "twist": ("field", "rotation"),
    "swivel": ("field", "rotation"),
    "nudge": ("keyword", "gap"),
    **dict.fromkeys(("copy", "duplicate", "clone", "dupe"), ("keyword", "copies")),
}
NAMING = "name|noun|class|text|word|extreme"
ENDS = "nothing|stop|mood:asks"

# What the term at an index becomes, or None if it stays as it is.
Sense = Callable[[list[Term], int], list[Term] | None]


def clause_before(terms: list[Term], i: int) -> list[Term]:
    start = i
    while start and i - start < 12 and not terms[start - 1].fits("stop|correct"):
        start -= 1
    return terms[start:i]
