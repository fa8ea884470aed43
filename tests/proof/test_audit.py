"""The fault test's audit notices each way of breaking a promise."""

from dataclasses import replace

import pytest

from tests.proof.audit import LOST, TWICE, UNAPPROVED, Record, breaches
from tests.proof.crowd import LIFT, Story

APPROVAL, RESULT = ("approved", 0), ("succeeded", 0)
PROMPT, NOTE, DONE = ({"id": text, "summary": text} for text in ("move up", "note", "Done."))
RAN = Story(
    1, "sandbox", prompt="move up", ending="completed", events=[APPROVAL, RESULT], notes=["note"]
)
RAN.approved.add(0)
KEPT = Record("completed", [APPROVAL, RESULT], [PROMPT, NOTE, DONE], LIFT)
WAITED = Story(2, "sandbox", prompt="move up", ending="awaiting_approval")
WAITING = Record("awaiting_approval", [], [PROMPT], 0)


@pytest.mark.parametrize(
    ("story", "record", "expected"),
    [
        (RAN, KEPT, None),
        (WAITED, WAITING, None),
        (RAN, replace(KEPT, events=[RESULT]), LOST),
        (RAN, replace(KEPT, events=[APPROVAL]), LOST),
        (RAN, replace(KEPT, entries=[NOTE, DONE]), LOST),
        (RAN, replace(KEPT, entries=[PROMPT, DONE]), LOST),
        (RAN, replace(KEPT, entries=[PROMPT, NOTE]), LOST),
        (RAN, replace(KEPT, status="ready_to_execute"), LOST),
        (RAN, replace(KEPT, height=0), LOST),
        (RAN, replace(KEPT, events=[APPROVAL, APPROVAL, RESULT]), TWICE),
        (RAN, replace(KEPT, events=[APPROVAL, RESULT, RESULT]), TWICE),
        (RAN, replace(KEPT, entries=[PROMPT, NOTE, DONE, DONE]), TWICE),
        (RAN, replace(KEPT, height=2 * LIFT), TWICE),
        (replace(WAITED, offered_early=["a batch"]), WAITING, UNAPPROVED),
        (WAITED, replace(WAITING, events=[("claimed", 0)]), UNAPPROVED),
        (WAITED, replace(WAITING, status="ready_to_execute"), UNAPPROVED),
        (WAITED, replace(WAITING, height=LIFT), UNAPPROVED),
    ],
)
def test_the_audit_names_the_promise_that_was_broken(story, record, expected):
    assert [kind for kind, _ in breaches(story, record)] == ([expected] if expected else [])
