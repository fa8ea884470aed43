"""Short stand-ins for actors' long names.

In a World Partition map a name such as StaticMeshActor_UAID_F4A475FF15A3736A02_1961928692 costs
about 37 tokens, in the prompt and again in the answer. A model sees `@1`, and may write either.
"""

import re
from typing import Any

from planner.scene.actors import Actor
from planner.scene.level import Level

_LONG = 25
_NAME = re.compile(r"\w+(?:@\w+)?")
_SERIAL = re.compile(r"_(?:UAID_)?[0-9A-F]{12}")


class Aliases:
    def __init__(self, level: Level, request: str) -> None:
        self._level, self._request = level, request.casefold()
        # "Label them @1, @2 and so on" must not give them other actors' names.
        self._mark = "§" if re.search(r"@\d", request) else "@"
        self._by_name: dict[str, str] = {}
        self._actors: dict[str, Actor] = {}

    def of(self, actor: Actor) -> str:
        """A name stays if the request uses it, or if its words are all that describe the actor."""
        name = actor.name
        if name in self._by_name or len(name) < _LONG or name.casefold() in self._request:
            return self._by_name.get(name, name)
        stem = "" if actor.title != name else _SERIAL.split(name)[0]
        alias = f"{stem}{self._mark}{len(self._actors) + 1}"
        while self._level.find(alias):
            alias += "x"
        if len(alias) >= len(name):
            return name
        self._by_name[name], self._actors[alias] = alias, actor
        return alias

    def shortened(self, text: str) -> str:
        def alias(word: re.Match[str]) -> str:
            actor = self._level.get(word[0]) if len(word[0]) >= _LONG else None
            return self.of(actor) if actor else word[0]

        return _NAME.sub(alias, text)

    def restored(self, value: Any) -> Any:
        """A JSON value with real names, wherever a whole text is an alias."""
        if isinstance(value, dict):
            return {key: self.restored(item) for key, item in value.items()}
        if isinstance(value, list):
            return [*map(self.restored, value)]
        actor = self._actors.get(value) if isinstance(value, str) else None
        return actor.name if actor else value

    def for_people(self, text: str) -> str:
        """A model's words, with the labels that people know."""

        def title(word: re.Match[str]) -> str:
            actor = self._actors.get(word[0])
            return actor.title if actor else word[0]

        return re.sub(rf"(?<!\w)\w*{self._mark}\w+", title, text)
