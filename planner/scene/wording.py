"""Says what actions do. People approve these words, so they never come from a model's prose."""

from collections.abc import Sequence
from itertools import groupby

from planner.scene.commands import Command, SetActors
from planner.scene.level import Level
from planner.scene.plan import Action, Step
from planner.scene.preview import addressed

ALREADY_DONE = "Everything is already as you ask."
MAX_SUMMARY = 500
_MAX_LISTED = 5
_MAX_TITLE = 60


def one_line(text: str, limit: int = MAX_SUMMARY) -> str:
    """The plugin counts lines to find a message, and posts a summary back in a bounded field."""
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 3] + "..."


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(names: Sequence[str]) -> str:
    shown = ", ".join(one_line(name, _MAX_TITLE) for name in names[:_MAX_LISTED])
    return shown if len(names) <= _MAX_LISTED else f"{shown} and {len(names) - _MAX_LISTED:,} more"


def _titles(names: Sequence[str], level: Level) -> list[str]:
    found = {name: [actor.title for actor in level.find(name)] or [name] for name in names}
    return [title for titles in found.values() for title in titles]


def _subject(names: Sequence[str], level: Level, *, name_them: bool) -> str:
    titles = _titles(names, level)
    if len(titles) < 2:
        return listed(titles) or "the selection"
    actors = counted(len(titles), "actor")
    return f"{actors} ({listed(titles)})" if name_them else actors


def _joint_subject(steps: Sequence[Step], level: Level, *, name_them: bool) -> str:
    names = addressed(step.action for step in steps)
    subject = _subject(names, level, name_them=name_them)
    unnamed = any(not step.command.names() for step in steps)
    return f"{subject} and the selection" if names and unnamed else subject


def _is_bulk(step: Step) -> bool:
    """Its own words could say only that values change, and not how."""
    return step.command.name == SetActors.name


def _sentence(command: Command, subject: str, level: Level) -> str:
    effects = command.effects()
    anchors = listed(_titles(() if effects.copies else effects.reads, level))
    return command.sentence(subject) + f", measured from {anchors}" * bool(anchors) + "."


def in_full(step: Step, level: Level) -> str:
    """One action, with the actors that it touches."""
    command = step.layout if step.layout and _is_bulk(step) else step.command
    return one_line(
        _sentence(command, _subject(step.command.names(), level, name_them=True), level)
    )


def _sum_up(steps: list[Step], level: Level) -> str:
    command, layout = steps[0].command, steps[0].layout
    effects = [step.command.effects() for step in steps]
    subject = _joint_subject(steps, level, name_them=effects[0].destroys)
    if layout and all(s.layout is layout for s in steps) and (steps[1:] or _is_bulk(steps[0])):
        return _sentence(layout, subject, level)
    if len(steps) == 1:
        return command.sentence(subject) + "."
    if count := sum(len(each.creates) + len(each.restores) for each in effects):
        return f"{command.gist()} {counted(count, 'actor')}."
    if len(steps) == 2 and command.names() == steps[1].command.names():
        return " ".join(_sum_up([step], level) for step in steps)
    return f"{command.gist()} {subject}, in {len(steps)} steps."


def summary(steps: Sequence[Step], level: Level) -> str:
    """The whole plan on one line. If it has to be cut, the deletions come first."""
    runs = (list(run) for _, run in groupby(steps, lambda step: step.command.gist()))
    text = " ".join(_sum_up(run, level) for run in runs)
    deletions = [step for step in steps if step.command.effects().destroys]
    if len(text) > MAX_SUMMARY and deletions:
        doomed = _joint_subject(deletions, level, name_them=True)
        others = [step for step in steps if not step.command.effects().destroys]
        text = f"Delete {doomed}. {summary(others, level) if others else ''}"
    return one_line(text)


def unchecked(command: Command, level: Level) -> list[str]:
    """The names that Callboard has to take on trust."""
    return [] if level.complete else [name for name in command.names() if not level.find(name)]


def warnings(actions: Sequence[Action], level: Level) -> list[str]:
    """What the editor would do that the person may not expect."""
    notes = list(dict.fromkeys(text for action in actions for text in action.params.warnings()))
    strangers = {name: a.params for a in actions for name in unchecked(a.params, level)}
    if strangers:
        note = f"I cannot check {listed(list(strangers))}: the editor sends only its selection."
        if any(command.strays for command in strangers.values()):
            note += " If a name matches nothing, the stock plugin moves the selection instead."
        notes.append(note)
    return notes
