"""Runs a batch of actions as one undo step: all of it, or none."""

from __future__ import annotations

from typing import Any

import unreal

from . import commands, level
from .commands.base import Step
from .description import describe
from .edit import Edit
from .likeness import alike
from .targets import Targets

Result = dict[str, Any]


def run(batch: dict[str, Any]) -> Result:
    """The outcome, with the actors as the engine has them afterwards. It never raises."""
    attempt = _Attempt(batch)
    try:
        return _refusal(batch) or attempt.run()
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


class _Attempt:
    def __init__(self, batch: dict[str, Any]) -> None:
        self.began = False
        self._batch = batch
        self._index: int | None = None
        """The action being checked or run."""
        self._edit = Edit()

    def run(self) -> Result:
        targets = Targets()
        if stale := self._staleness(targets):
            return stale
        steps = self._prepare(targets)
        before = {name: describe(actor) for name, actor in targets.aimed_at.items()}
        selected = level.selection()
        title = f"Callboard: {self._batch.get('title') or 'Edit'}"
        with unreal.ScopedEditorTransaction(title) as transaction:
            self.began = True
            error = self._apply(steps)
            if error is not None:
                self._edit.roll_back()
            _reselect(selected)
            if error is not None and self._restored(before):
                transaction.cancel()
                return self.failure(error)
        if error is None:
            return _result("applied", **_present({**targets.aimed_at, **self._edit.touched}))
        return self._recover(error, before, selected)

    def failure(self, error: Exception) -> Result:
        result = _result("failed", _reason(error))
        return result if self._index is None else {**result, "failedIndex": self._index}

    def _staleness(self, targets: Targets) -> Result | None:
        """The artist may have edited a target since the server last heard of it."""
        actors, removed, titles = [], [], []
        for previewed in self._batch.get("expected") or ():
            actor = targets.get(previewed["name"])
            now = None if actor is None else describe(actor)
            if alike(previewed, now):
                continue
            titles.append(previewed.get("label") or previewed["name"])
            if now is None:
                removed.append(previewed["name"])
            else:
                actors.append(now)
        if not titles:
            return None
        more = f" and {len(titles) - 1} more" if len(titles) > 1 else ""
        message = f"{titles[0]}{more} changed after the preview was made."
        return _result("stale", message, actors=actors, removed=removed)

    def _prepare(self, targets: Targets) -> list[tuple[int, Step]]:
        """Deletes go last, since no value can be written to bring an actor back."""
        edits: list[tuple[int, Step]] = []
        deletes: list[tuple[int, Step]] = []
        for action in self._batch["actions"]:
            self._index = action["index"]
            step = commands.prepare(action["command"], action["params"], targets)
            queue = deletes if action["command"] == commands.DELETE else edits
            queue.append((action["index"], step))
        self._index = None
        return edits + deletes

    def _apply(self, steps: list[tuple[int, Step]]) -> Exception | None:
        try:
            for index, step in steps:
                self._index = index
                step(self._edit)
        except Exception as error:
            return error
        return None

    def _restored(self, before: dict[str, Result | None]) -> bool:
        # By name, since an actor that was deleted and brought back may have a new handle.
        actors = level.by_name(level.all_actors())
        return all(
            alike(before.get(name), describe(actors[name]) if name in actors else None)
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
