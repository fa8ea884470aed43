"""Reads the level a slice at a time, on the game thread, and tells the outbox what it saw."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

import unreal

from . import engine
from .client import Json
from .outbox import Outbox

# A share of each frame, so that the long frames of an unfocused editor do as much in a second.
_SHARE_OF_FRAME = 0.1
_SHARE_UNTIL_REGISTERED = 0.3
_LEAST_SECONDS, _MOST_SECONDS = 0.002, 0.05


class _Pace:
    """Rests a job in proportion to what it cost: a small level is read often, a large one less."""

    def __init__(self, rest: float, least: float, most: float) -> None:
        self._rest, self._least, self._most = rest, least, most
        self._cost = self._due_at = 0.0

    @property
    def due(self) -> bool:
        return time.perf_counter() >= self._due_at

    @contextmanager
    def working(self) -> Iterator[None]:
        began = time.perf_counter()
        try:
            yield
        finally:
            self._cost += time.perf_counter() - began

    def rest(self) -> None:
        seconds = min(max(self._cost * self._rest, self._least), self._most)
        self._cost, self._due_at = 0.0, time.perf_counter() + seconds

    def hurry(self) -> None:
        self._due_at = 0.0


class Scanner:
    """For one map. The outbox hears of the map only once all of it has been read."""

    def __init__(self, map_name: str, outbox: Outbox) -> None:
        self.map_name = map_name
        self._outbox = outbox
        self._first_pass: dict[str, Json] | None = {}
        self._unread: deque[unreal.Actor] = deque()
        self._seen: dict[str, unreal.Actor | None] = {}
        self._handles: dict[str, unreal.Actor | None] = {}
        self._selection: list[str] = []
        self._unread_selection: deque[str] = deque()
        self._level_pace = _Pace(rest=40, least=0.1, most=10)
        self._selection_pace = _Pace(rest=40, least=0.05, most=1)
        self._assets_pace = _Pace(rest=500, least=2, most=120)

    def scan(self, frame_seconds: float) -> None:
        share = _SHARE_OF_FRAME if self._first_pass is None else _SHARE_UNTIL_REGISTERED
        budget = min(max(frame_seconds * share, _LEAST_SECONDS), _MOST_SECONDS)
        began = time.perf_counter()
        if self._first_pass is None and self._selection_pace.due:
            with self._selection_pace.working():
                self._read_selection(until=began + budget / 2)
            self._selection_pace.rest()
        if self._assets_pace.due:
            self._read_assets()
        if self._level_pace.due:
            self._read_level(until=began + budget)

    def absorb(self, actors: list[Json], removed: list[str]) -> None:
        """Take in a batch's result. The pass under way must not count its new actors as gone."""
        for name in removed:
            self._seen.pop(name, None)
            if self._first_pass is not None:
                self._first_pass.pop(name, None)
        for actor in actors:
            self._seen.setdefault(actor["name"], None)
            self._note(actor)
        self._level_pace.hurry()

    def _read_selection(self, until: float) -> None:
        selection = engine.selection()
        if selection != self._selection:
            # Either list may hold an actor that was just placed, moved or deleted.
            self._unread_selection = deque(dict.fromkeys(selection + self._selection))
            if not all(map(self._handles.get, selection)):
                self._level_pace.hurry()
        elif not self._unread_selection:
            self._unread_selection = deque(selection)
        self._selection = selection
        while self._unread_selection:
            name = self._unread_selection.popleft()
            handle = self._handles.get(name)
            if handle is not None:
                actor = engine.describe(handle)
                if actor is None:
                    self._level_pace.hurry()
                else:
                    self._note(actor)
            if time.perf_counter() >= until:
                break
        self._outbox.select(selection)

    def _read_assets(self) -> None:
        try:
            with self._assets_pace.working():
                assets = engine.assets()
        finally:
            self._assets_pace.rest()
        if assets is not None:
            self._outbox.set_assets(assets)

    def _read_level(self, until: float) -> None:
        if not self._unread:
            with self._level_pace.working():
                self._unread, self._seen = deque(engine.all_actors()), {}
        try:
            with self._level_pace.working():
                while self._unread:
                    handle = self._unread.popleft()
                    if actor := engine.describe(handle):
                        self._seen[actor["name"]] = handle
                        self._note(actor)
                    if time.perf_counter() >= until:
                        break
        finally:  # an actor that cannot be read must not hold up the rest
            if not self._unread:
                self._end_pass()

    def _note(self, actor: Json) -> None:
        if self._first_pass is None:
            self._outbox.change([actor])
        else:
            self._first_pass[actor["name"]] = actor

    def _end_pass(self) -> None:
        if self._first_pass is None:
            self._outbox.keep_only(set(self._seen))
        else:
            self._outbox.open_level(self.map_name, self._first_pass)
            self._first_pass = None
        self._handles = dict(self._seen)
        self._outbox.select(engine.selection())
        self._level_pace.rest()
