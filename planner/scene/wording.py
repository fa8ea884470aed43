"""Says what actions do. People approve these words, so they never come from a model's prose."""

import re
from collections.abc import Sequence
from itertools import groupby

from planner.scene.actors import Actor
from planner.scene.commands import Command, SetActors, SpawnActors
from planner.scene.level import Level
from planner.scene.plan import Action, Step
from planner.scene.preview import addressed
from planner.scene.problems import Problem, counts

ALREADY_DONE = "Everything is already as you ask."
MAX_SUMMARY = 500
_MAX_LISTED = 5
_MAX_TITLE = 60
_MAX_PROBLEMS = 3
_REORDERING = re.compile("[\u202a-\u202e\u2066-\u2069]")


def in_order(text: str) -> str:
    """Without the controls that make the words after them read backwards."""
    return _REORDERING.sub("", text)


def one_line(text: str, limit: int = MAX_SUMMARY) -> str:
    """The plugin counts lines to find a message, and posts a summary back in a bounded field."""
    line = " ".join(in_order(text).split())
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


def _layout_of(step: Step) -> Command | None:
    """The layout to word a step by, where the action's own words would not say what it is for."""
    layout, is_bulk = step.layout, step.command.name in (SetActors.name, SpawnActors.name)
    fits = layout and (is_bulk or not layout.in_prompt) and not step.command.effects().destroys
    return layout if fits else None


def _sentence(command: Command, subject: str, level: Level) -> str:
    """In one pass, so that no label is taken for a placeholder."""
    names = {f"{{{key}}}": name for key in command.anchors if (name := getattr(command, key))}
    words = {key: listed(_titles([name], level)) for key, name in names.items()} | {"\0": subject}
    return (
        re.sub("|".join(map(re.escape, words)), lambda m: words[m[0]], command.sentence("\0")) + "."
    )


def in_full(step: Step, level: Level) -> str:
    """One action, with the actors that it touches."""
    command = _layout_of(step) or step.command
    subject = _subject(step.command.names() or command.names(), level, name_them=True)
    return one_line(_sentence(command, subject, level))


def _sum_up(steps: list[Step], level: Level) -> str:
    command, layout = steps[0].command, steps[0].layout
    effects = [step.command.effects() for step in steps]
    subject = _joint_subject(steps, level, name_them=effects[0].destroys)
    is_one_layout = all(step.layout is layout for step in steps) and not effects[0].destroys
    if layout and is_one_layout and (steps[1:] or _layout_of(steps[0])):
        subject = subject if command.names() else _subject(layout.names(), level, name_them=False)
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
    runs = (
        list(run) for _, run in groupby(steps, lambda step: _layout_of(step) or step.command.gist())
    )
    text = " ".join(_sum_up(run, level) for run in runs)
    deletions = [step for step in steps if step.command.effects().destroys]
    if len(text) > MAX_SUMMARY and deletions:
        doomed = _joint_subject(deletions, level, name_them=True)
        others = [step for step in steps if not step.command.effects().destroys]
        text = f"Delete {doomed}. {summary(others, level) if others else ''}"
    return one_line(text)


def problem_notes(found: Sequence[Problem]) -> list[str]:
    """What a plan would leave wrong: a few in full, and the rest counted."""

    def title(actor: Actor) -> str:
        is_unnamed = actor.label == actor.name
        return f"the {actor.actor_class}" if is_unnamed else one_line(actor.title, _MAX_TITLE)

    notes = [f"It would add a problem: {each.worded(title)}." for each in found[:_MAX_PROBLEMS]]
    if rest := counts(found[_MAX_PROBLEMS:]):
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in rest.items())
        notes.append(f"It would add more problems: {kinds}.")
    return notes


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
