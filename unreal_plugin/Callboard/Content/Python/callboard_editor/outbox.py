"""What the server has yet to hear. The game thread fills it, and one thread empties it.

Results leave first, and changes are kept as names whose values are read as they leave. So a
snapshot never overwrites a later result, and a long outage costs no more than the level's size.
"""

from __future__ import annotations

import threading
from collections.abc import Iterable
from typing import NamedTuple

from .client import Json


class Message(NamedTuple):
    method: str
    route: str
    body: Json


class Outbox:
    def __init__(self, registration: Json, results: Iterable[Json] = ()) -> None:
        self._changed = threading.Condition()
        self._registration = registration
        self._results = list(results)
        self._map_name: str | None = None
        self._actors: dict[str, Json] = {}
        self._latest: Json = {}  # the selection and the assets
        self._unsent_actors: set[str] = set()
        self._unsent_latest: set[str] = set()
        self._must_register = True
        self._registered = False
        self._closed = False

    @property
    def registered(self) -> bool:
        return self._registered

    def open_level(self, map_name: str, actors: dict[str, Json]) -> None:
        with self._changed:
            self._map_name, self._actors = map_name, dict(actors)
            self._latest["selection"] = []
            self.register_again()

    def register_again(self) -> None:
        with self._changed:
            self._must_register, self._registered = True, False
            self._changed.notify_all()

    def change(self, actors: Iterable[Json] = (), removed: Iterable[str] = ()) -> None:
        with self._changed:
            for name in removed:
                if self._actors.pop(name, None):
                    self._unsent_actors.add(name)
            for actor in actors:
                if self._actors.get(actor["name"]) != actor:
                    self._actors[actor["name"]] = actor
                    self._unsent_actors.add(actor["name"])
            if self._unsent_actors:
                self._changed.notify_all()

    def keep_only(self, names: set[str]) -> None:
        with self._changed:
            self.change(removed=self._actors.keys() - names)

    def select(self, names: Iterable[str]) -> None:
        with self._changed:
            self._set("selection", [name for name in names if name in self._actors])

    def set_assets(self, assets: Json) -> None:
        with self._changed:
            self._set("assets", assets)

    def report(self, result: Json) -> None:
        with self._changed:
            self._results.append(result)
            self.change(result["actors"], result["removed"])  # in place of any older snapshot
            self._changed.notify_all()

    def take(self) -> Message | None:
        """Wait for the next message, and then say how it went. None once closed."""
        with self._changed:
            self._changed.wait_for(lambda: self._closed or self._results or self._has_news())
            if self._results:
                return Message("POST", "/results", self._results[0])
            if self._closed:
                return None
            return self._take_level() if self._must_register else self._take_changes()

    def delivered(self, message: Message) -> None:
        with self._changed:
            if message.method == "POST":
                del self._results[0]
            elif message.method == "PUT":
                self._registered = not self._must_register
            self._changed.notify_all()

    def put_back(self, message: Message) -> None:
        with self._changed:
            if message.method == "POST":
                self._results[0] = message.body
            elif message.method == "PUT":
                self.register_again()
            else:
                self._unsent_actors.update(actor["name"] for actor in message.body["actors"])
                self._unsent_actors.update(message.body["removed"])
                self._unsent_latest.update(self._latest.keys() & message.body.keys())

    def wait_until_ready(self) -> bool:
        """Wait until the server has the level and every result. False once closed."""
        with self._changed:
            self._changed.wait_for(lambda: self._closed or (self._registered and not self._results))
            return not self._closed

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def _set(self, key: str, value: object) -> None:
        if self._latest.get(key) != value:
            self._latest[key] = value
            self._unsent_latest.add(key)
            self._changed.notify_all()

    def _has_news(self) -> bool:
        news = self._must_register or self._unsent_actors or self._unsent_latest
        return self._map_name is not None and bool(news)

    def _take_level(self) -> Message:
        self._must_register = False
        self._unsent_actors, self._unsent_latest = set(), {"selection"}
        level = {"mapName": self._map_name, "actors": list(self._actors.values())}
        assets = self._latest.get("assets", {})
        return Message("PUT", "", {**self._registration, "level": level, "assets": assets})

    def _take_changes(self) -> Message:
        names = sorted(self._unsent_actors)
        body = {
            "mapName": self._map_name,
            "actors": [self._actors[name] for name in names if name in self._actors],
            "removed": [name for name in names if name not in self._actors],
            **{key: self._latest[key] for key in self._unsent_latest},
        }
        self._unsent_actors, self._unsent_latest = set(), set()
        return Message("PATCH", "/level", body)
