"""What requests mean, worked out with none of Callboard's code.

A level is {identity: {field: value}}. A clause's `applied(level, seen)` gives the level that its
words ask for. It looks at `seen`, the real outcome, only for what the words leave open: a new
actor's name, a copy's label, or who stands where in a ring.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import permutations

FIELDS = ("label", "location", "scale", "tags", "material")


def level_of(actors):
    return {actor.get("guid", actor["name"]): _values(actor) for actor in actors}


def _values(actor):
    first, *_ = actor.get("components") or [{}]
    return {
        "name": actor["name"],
        "label": actor["label"],
        "location": tuple(actor["location"]),
        "rotation": tuple(actor["rotation"]),
        "scale": tuple(actor["scale"]),
        "tags": ", ".join(sorted(actor["tags"])) or "none",
        "material": (first.get("materials") or [""])[0].rpartition(".")[2],
    }


def same(one, other):
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(same(one[key], other[key]) for key in one)
    if isinstance(one, tuple) and isinstance(other, tuple):
        return math.dist(one, other) < 0.001
    return one == other


def changes(before, after):
    """{(identity, field): (old, new)}. A field of None stands for a whole actor, come or gone."""
    found = {}
    for key in before | after:
        old, new = before.get(key), after.get(key)
        if old and new:
            found |= {(key, f): (old[f], new[f]) for f in old if not same(old[f], new[f])}
        else:
            found[key, None] = old, new
    return found


def plus(place, offset):
    return tuple(a + b for a, b in zip(place, offset, strict=True))


def tagged(tags, tag):
    return ", ".join(sorted({*tags.split(", "), tag} - {"none"}))


@dataclass
class Clause:
    words: str
    actors: tuple

    def possible(self, level):
        return all(key in level for key in self.actors)


@dataclass
class Edit(Clause):
    """Sets one field of its first actor, from the values of all of its actors."""

    field: str
    value: Callable

    def applied(self, level, seen):
        key, value = self.actors[0], self.value(*(level[key] for key in self.actors))
        return level | {key: level[key] | {self.field: value}}


@dataclass
class Prefix(Clause):
    prefix: str

    def applied(self, level, seen):
        return level | {
            key: level[key] | {"label": self.prefix + level[key]["label"].removeprefix(self.prefix)}
            for key in self.actors
        }


@dataclass
class Ring(Clause):
    radius: int

    def applied(self, level, seen):
        count = len(self.actors)
        columns = zip(*(level[key]["location"] for key in self.actors), strict=True)
        middle = tuple(sum(column) / count for column in columns)
        angles = [math.tau * number / count for number in range(count)]
        spokes = [(self.radius * math.cos(a), self.radius * math.sin(a), 0) for a in angles]
        rings = [
            level
            | {
                key: level[key] | {"location": plus(middle, spoke)}
                for key, spoke in zip(order, spokes, strict=True)
            }
            for order in permutations(self.actors)
        ]
        return next((ring for ring in rings if same(ring, seen)), rings[0])


@dataclass
class Spawn(Clause):
    label: str
    location: tuple

    def applied(self, level, seen):
        (key,) = seen.keys() - level.keys()
        asked = {"label": self.label, "location": self.location, "scale": (1, 1, 1), "tags": "none"}
        return level | {key: seen[key] | asked}


@dataclass
class Copy(Clause):
    offset: tuple

    def applied(self, level, seen):
        (key,) = seen.keys() - level.keys()
        original, name, label = level[self.actors[0]], seen[key]["name"], seen[key]["label"]
        assert label not in {actor["label"] for actor in level.values()}
        place = plus(original["location"], self.offset)
        return level | {key: original | {"name": name, "label": label, "location": place}}


class Delete(Clause):
    def applied(self, level, seen):
        return {key: actor for key, actor in level.items() if key not in self.actors}


@dataclass
class Undo:
    wrote: dict
    """The `changes` to take back."""
    words = "undo"

    def possible(self, level):
        """Only while every value is still the one that the session left."""
        return all(
            same(level.get(key, {}).get(field) if field else level.get(key), left)
            for (key, field), (_, left) in self.wrote.items()
        )

    def applied(self, level, seen):
        level = dict(level)
        for (key, field), (old, _) in self.wrote.items():
            level[key] = level[key] | {field: old} if field else old
        return {key: actor for key, actor in level.items() if actor}
