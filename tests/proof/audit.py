"""Holds what clients were told against what Callboard has afterwards."""

from collections import Counter
from dataclasses import dataclass, field

from tests.proof.crowd import LIFT

LOST, TWICE, UNAPPROVED = "lost", "counted twice", "offered unapproved"


@dataclass
class Record:
    """What Callboard holds of one session."""

    status: str
    events: list = field(default_factory=list)
    entries: list = field(default_factory=list)
    height: float | None = None
    """Of its actor, if it has an editor."""


def breaches(story, record):
    """Each broken promise, as (which, detail)."""
    for offer in story.offered_early:
        yield UNAPPROVED, offer
    yield from _events(story, record)
    yield from _chat(story, record)
    if record.status != story.ending:
        yield LOST if story.approved else UNAPPROVED, f"{record.status}, not {story.ending}"
    if story.editor and record.height != (height := LIFT if story.approved else 0):
        kind = UNAPPROVED if not story.approved else LOST if record.height < height else TWICE
        yield kind, f"the actor is at {record.height}, not {height}"


def _events(story, record):
    told, kept = Counter(story.events), Counter(record.events)
    for event in told - kept:
        yield LOST, event
    for event in kept - told:
        yield TWICE if event[1] in story.approved or event in told else UNAPPROVED, event


def _chat(story, record):
    summaries = Counter(entry["summary"] for entry in record.entries)
    ids = {entry["id"] for entry in record.entries}
    for note in set(story.notes) - ids:
        yield LOST, f"the entry {note}"
    if story.prompt not in summaries:
        yield LOST, "the prompt"
    if story.ending == "completed" and not any(said.startswith("Done") for said in summaries):
        yield LOST, "the chat's last word"
    for said, count in summaries.items():
        if count > 1:
            yield TWICE, said
