"""Runs a batch of actions as one undo step: all of it, or none."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import unreal

from . import attachment, commands, level, viewport
from .commands.base import Step
from .compare import DEFAULT_TOLERANCES, Tolerances, alike
from .description import describe
from .edit import Edit
from .survey import Survey
from .targets import Targets

Action = dict[str, Any]
Result = dict[str, Any]

_SCULPTED = "The ground changed after the preview was made."
_DERIVED = {"bounds": None, "baseClasses": None}  # from values that are compared


def run(batch: dict[str, Any], survey: Survey | None = None) -> Result:
    """The outcome, with the actors as the engine has them afterwards. It never raises."""
    attempt = _Attempt(batch)
    try:
        if refusal := _refusal(batch):
            return refusal
        if survey and survey.is_sculpted_under(_places(batch)):
            return _result("stale", _SCULPTED)
        return attempt.run()
    except Exception as error:
        if attempt.began:
            return _result("unknown", f"The result could not be read back: {_reason(error)}")
        return attempt.failure(error)


def _refusal(batch: dict[str, Any]) -> Result | None:
    if level.is_playing():
        return _result("refused", "The editor is in Play in Editor. Stop playing and ask again.")
    places = (("project", "project", level.project()), ("map", "mapName", level.map_name()))
    for noun, key, opened in places:
        if batch[key] != opened:
            mismatch = f"the {noun} {batch[key]}, but the editor has {opened or 'none'} open"
            return _result("refused", f"The plan is for {mismatch}.")
    return None


def _places(batch: dict[str, Any]) -> Iterator[Sequence[float]]:
    """Where its actors are, and where it puts them."""
    now = {actor["name"]: actor["location"] for actor in batch.get("expected") or ()}
    yield from now.values()
    for params in (action["params"] for action in batch["actions"]):
        yield from filter(None, (entry.get("location") for entry in params.get("actors") or ()))
        if at := params.get("location"):
            yield at["x"], at["y"]
        if by := params.get("deltaLocation"):
            starts = filter(None, map(now.get, params.get("actorNames") or ()))
            yield from ((x + by["x"], y + by["y"]) for x, y, _ in starts)


class _Attempt:
    def __init__(self, batch: dict[str, Any]) -> None:
        self.began = False
        self._batch = batch
        self._index: int | None = None
        """The action being checked or run."""
        self._edit = Edit()

    @property
    def _tolerances(self) -> Tolerances:
        return {**DEFAULT_TOLERANCES, **(self._batch.get("tolerances") or {})}

    def run(self) -> Result:
        targets = Targets(self._batch.get("created") or (), self._edit.created)
        if stale := self._staleness(targets):
            return stale
        steps = self._prepare(targets)
        involved = attachment.with_descendants(targets.aimed_at)
        before = {name: describe(actor) for name, actor in involved.items() if targets.get(name)}
        selected = level.selection()
        title = f"Callboard: {self._batch.get('title') or 'Edit'}"
        with unreal.ScopedEditorTransaction(title) as transaction:
            self.began = True
            error = self._apply(steps, targets)
            if error is not None:
                self._edit.roll_back()
            _reselect(selected if error else self._edit.selection or selected)
            if error is not None and self._restored(before):
                transaction.cancel()
                return self.failure(error)
        if error is None:
            viewport.redraw()
            created = dict(self._edit.created)
            changed = attachment.with_descendants({**involved, **self._edit.touched})
            # The Outliner does not list every actor that is attached.
            listed = {n: actor for n, actor in changed.items() if n in created or targets.get(n)}
            return _result("applied", **_present(listed), created=list(created))
        return self._recover(error, before, selected)

    def failure(self, error: Exception) -> Result:
        result = _result("failed", _reason(error))
        return result if self._index is None else {**result, "failedIndex": self._index}

    def _staleness(self, targets: Targets) -> Result | None:
        """The artist may have edited what the plan reads since the server last heard of it."""
        actors, removed, titles = [], [], []
        for previewed in self._batch.get("expected") or ():
            name = targets.unique_name(previewed["name"])
            actor = targets.get(name)
            now = None if actor is None else describe(actor)
            if now is not None and self._as_previewed(now, previewed):
                continue
            titles.append(previewed.get("label") or name)
            if now is None:
                removed.append(name)
            else:
                actors.append(now)
        if not titles:
            return None
        more = f" and {len(titles) - 1} more" if len(titles) > 1 else ""
        message = f"{titles[0]}{more} changed after the preview was made."
        return _result("stale", message, actors=actors, removed=removed)

    def _as_previewed(self, now: Result, previewed: Result) -> bool:
        identity = {"name": now["name"], "guid": previewed.get("guid") or now["guid"]}
        return alike({**previewed, **identity, **_DERIVED}, {**now, **_DERIVED}, self._tolerances)

    def _prepare(self, targets: Targets) -> list[tuple[Action, Step | None]]:
        """Each action with its step, or with None if it names an actor that is yet to be made."""
        steps: list[tuple[Action, Step | None]] = []
        for action in self._batch["actions"]:
            self._index = targets.index = action["index"]
            names = commands.names_in(action["params"])
            if any(map(targets.is_own, names)):
                _reserve(action, [name for name in names if not targets.is_own(name)], targets)
                steps.append((action, None))
            else:
                steps.append((action, _checked(action, targets)))
        self._index = None
        return steps

    def _apply(self, steps: list[tuple[Action, Step | None]], targets: Targets) -> Exception | None:
        """Deletes go last, since no value can be written to bring an actor back."""
        deletes: list[tuple[int, unreal.Actor]] = []
        try:
            for action, prepared in steps:
                self._index = targets.index = action["index"]
                (prepared or _checked(action, targets))(self._edit)
                deletes += [(targets.index, actor) for actor in self._edit.doomed[len(deletes) :]]
            for index, actor in deletes:
                self._index = index
                self._edit.destroy(actor)
        except Exception as error:
            return error
        return None

    def _restored(self, before: dict[str, Result | None]) -> bool:
        # By name, since an actor that was deleted and brought back may have a new handle.
        actors, within = level.by_name(level.all_actors()), self._tolerances
        return all(
            alike(before.get(name), describe(actors[name]) if name in actors else None, within)
            for name in {*before, *self._edit.touched}
        )

    def _recover(
        self, error: Exception, before: dict[str, Result | None], selected: list[str]
    ) -> Result:
        """Writing the old values was not enough, and the transaction has been kept."""
        opened = level.world()
        # The editor drops an empty transaction, and its undo would then take the artist's last
        # edit. One that holds a deletion is known to be on top of the stack.
        if self._edit.destroyed and opened is not None:
            unreal.SystemLibrary.execute_console_command(opened, "TRANSACTION UNDO")
            _reselect(selected)
            if self._restored(before):
                return self.failure(error)
        advice = "Not everything could be put back: check the level, and the editor's Undo History."
        return {
            **self.failure(error),
            "outcome": "unknown",
            "message": f"{_reason(error)} {advice}",
        }


def _checked(action: Action, targets: Targets) -> Step:
    return commands.prepare(action["command"], action["params"], targets)


def _reserve(action: Action, names: list[str], targets: Targets) -> None:
    """Find the actors of a late action that exist already, before anything is changed.

    Their old values are needed if the batch fails, and the actions after it are checked first.
    """
    actors = targets.named(names)
    if action["command"] == commands.DELETE:
        targets.note_deleted(actors)
    else:
        targets.remeshed.update(level.by_name(actors))


def _reselect(names: list[str]) -> None:
    """Spawning selects the new actor. A lost selection is no reason to fail a batch."""
    try:
        level.select(names)
    except Exception as error:
        unreal.log_warning(f"Callboard could not restore the selection: {error}")


def _present(actors: dict[str, unreal.Actor]) -> dict[str, Any]:
    now = {name: describe(actor) for name, actor in actors.items()}
    return {
        "actors": [actor for actor in now.values() if actor is not None],
        "removed": [name for name, actor in now.items() if actor is None],
    }


def _result(outcome: str, message: str | None = None, **level_now: Any) -> Result:
    said = {} if message is None else {"message": message}
    return {"outcome": outcome, **said, "actors": [], "removed": [], **level_now}


def _reason(error: Exception) -> str:
    if isinstance(error, KeyError):
        return f"The server sent no {error}. Run callboard install-plugin again."
    return str(error) or type(error).__name__
