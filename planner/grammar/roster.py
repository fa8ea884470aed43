"""Matches the words that people use for an actor or an asset against its name."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise

from planner.grammar.lexicon import SYNONYMS
from planner.scene.actors import Actor, asset_name
from planner.scene.scene import Scene

_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
_TYPE_PREFIXES = frozenset({"bp", "sm", "sk", "m", "mi", "mat"})

Words = tuple[str, ...]


def parts(name: str) -> Words:
    """BP_StreetLamp_02 is ("street", "lamp", "2")."""
    found = [part.lower().lstrip("0") or "0" for part in _PART.findall(name)]
    return tuple(found[1:] if len(found) > 1 and found[0] in _TYPE_PREFIXES else found)


def _forms(word: str) -> set[str]:
    forms = {word}
    if len(word) > 3 and word.endswith("s"):
        forms |= {word[:-1], word.removesuffix("es")}
    return forms | {SYNONYMS[form] for form in forms if form in SYNONYMS}


def describes(words: Words, name_parts: Words) -> bool:
    """Whether every word is in the name, in any order."""
    pairs = {a + b for a, b in pairwise(name_parts)}
    return all(not _forms(word).isdisjoint((*name_parts, *pairs)) for word in words)


def matching(words: Words, actors: Iterable[Actor]) -> list[Actor]:
    """The actors that the words describe, by label or by class."""
    if not words:
        return []
    # A search for one word rules most of a large level out before any label is taken apart.
    clue = re.compile("|".join(re.escape(form[:4]) for form in _forms(max(words, key=len))), re.I)
    classes: dict[str | None, tuple[Words, bool]] = {}
    found = []
    for actor in actors:
        if actor.actor_class not in classes:
            own = parts((actor.actor_class or "").removesuffix("_C"))
            classes[actor.actor_class] = own, bool(clue.search(actor.actor_class or ""))
        own, hinted = classes[actor.actor_class]
        if (hinted or clue.search(actor.title)) and describes(words, parts(actor.title) + own):
            found.append(actor)
    return found


def assets_like(words: Words, paths: Sequence[str], *, whole_name: bool = False) -> list[str]:
    """The assets that the words describe. One that they name in full wins over the others."""
    found = [path for path in paths if describes(words, parts(asset_name(path)))]
    exact = [path for path in found if len(parts(asset_name(path))) <= len(words)]
    return exact if exact or whole_name else found


class Roster:
    """What the parser may know of the scene: enough to tell where a name ends."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene

    @cached_property
    def spaced_labels(self) -> frozenset[str]:
        return frozenset(a.title.casefold() for a in self.scene.level if " " in a.title)

    @cached_property
    def own_words(self) -> frozenset[str]:
        """Words in the names of the selected actors, which are no typos however they look."""
        return frozenset(part for a in self.scene.selection[:50] for part in parts(a.title))

    def selected(self, words: Words) -> bool:
        return bool(matching(words, self.scene.selection))

    def knows(self, words: Words) -> bool:
        return self.selected(words) or bool(matching(words, self.scene.level))

    def is_material(self, words: Words) -> bool:
        return bool(assets_like(words, self.scene.level.assets.material_paths))
