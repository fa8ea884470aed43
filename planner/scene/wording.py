"""Says what actions do. People approve these words, so they never come from a model's prose."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from planner.scene.commands import Command, CreateActor, Delete, Duplicate, ModifyActor, Restore
from planner.scene.level import Level
from planner.scene.plan import Action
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
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def listed(names: Sequence[str]) -> str:
    shown = ", ".join(one_line(name, _MAX_TITLE) for name in names[:_MAX_LISTED])
    return shown if len(names) <= _MAX_LISTED else f"{shown} and {len(names) - _MAX_LISTED} more"


def _titles(names: Sequence[str], level: Level) -> list[str]:
    found = {name: [actor.title for actor in level.find(name)] or [name] for name in names}
    return [title for titles in found.values() for title in titles]


def _subject(names: Sequence[str], level: Level, *, name_them: bool) -> str:
    titles = _titles(names, level)
    if len(titles) < 2:
        return listed(titles) or "the selection"
    actors = counted(len(titles), "actor")
    return f"{actors} ({listed(titles)})" if name_them else actors


def _joint_subject(actions: Sequence[Action], level: Level, *, name_them: bool) -> str:
    names = addressed(actions)
    subject = _subject(names, level, name_them=name_them)
    unnamed = any(not action.params.names() for action in actions)
    return f"{subject} and the selection" if names and unnamed else subject


def step(command: Command, level: Level) -> str:
    """One action in full, with the actors that it touches."""
    return one_line(command.sentence(_subject(command.names(), level, name_them=True)) + ".")


def _sum_up(actions: list[Action], level: Level) -> str:
    command = actions[0].params
    subject = _joint_subject(actions, level, name_them=isinstance(command, Delete))
    if len(actions) == 1:
        return command.sentence(subject) + "."
    if isinstance(command, CreateActor):
        return f"Create {counted(sum(action.params.spawned() for action in actions), 'actor')}."
    if isinstance(command, Restore):
        return f"Restore {counted(sum(action.params.units(0) for action in actions), 'actor')}."
    if len(actions) == 2 and command.names() == actions[1].params.names():
        return f"{command.sentence(subject)}. {actions[1].params.sentence(subject)}."
    return f"{command.gist()} {subject}, in {len(actions)} steps."


def summary(actions: Sequence[Action], level: Level) -> str:
    """The whole plan on one line. If it has to be cut, the deletions come first."""
    runs = (list(run) for _, run in groupby(actions, lambda action: action.params.gist()))
    text = " ".join(_sum_up(run, level) for run in runs)
    deletions = [action for action in actions if isinstance(action.params, Delete)]
    if len(text) > MAX_SUMMARY and deletions:
        doomed = _joint_subject(deletions, level, name_them=True)
        others = [action for action in actions if not isinstance(action.params, Delete)]
        text = f"Delete {doomed}. {summary(others, level) if others else ''}"
    return one_line(text)


def unchecked(command: Command, level: Level) -> list[str]:
    """The names that Callboard has to take on trust."""
    return [] if level.complete else [name for name in command.names() if not level.find(name)]


def warnings(actions: Sequence[Action], level: Level) -> list[str]:
    """What the editor would do that the person may not expect."""
    found = (text for action in actions for text in _surprises(action.params))
    notes = list(dict.fromkeys(found))
    strangers = {name: a.params for a in actions for name in unchecked(a.params, level)}
    if strangers:
        note = f"I cannot check {listed(list(strangers))}: the editor sends only its selection."
        if any(isinstance(command, ModifyActor) for command in strangers.values()):
            note += " If a name matches nothing, the stock plugin moves the selection instead."
        notes.append(note)
    return notes


def _surprises(command: Command) -> Iterator[str]:
    if isinstance(command, CreateActor):
        if command.class_name.casefold() == "staticmeshactor" and not command.asset_paths():
            yield "A new StaticMeshActor is empty: nothing shows until you give it a mesh."
        if command.count > 1:
            yield f"The {command.count} new actors will be stacked on one spot."
    if isinstance(command, Duplicate) and not command.offset:
        yield "With no offset, the copies will be stacked on the original."
