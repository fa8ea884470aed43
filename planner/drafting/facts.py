"""What a model is told of the level and the chat: the most relevant first, as far as it fits."""

import heapq
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

from planner.drafting.aliases import Aliases
from planner.drafting.budget import Budget
from planner.scene.actors import Actor, asset_name
from planner.scene.context import Context
from planner.scene.plan import Step
from planner.scene.preview import addressed
from planner.scene.scene import Turn
from planner.scene.vectors import ONE
from planner.scene.wording import one_line, summary

if TYPE_CHECKING:
    from planner.intent import Intent

T = TypeVar("T")

_MAX_TURNS = 4
_MAX_RANKED = 500
_MAX_PARTS = 6
_MAX_TEXT = 300
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+|[^\W\d_]+")
_NOT_HINTS = {"selection", "selection_names", "assets", "manual_stop"}


def outline(intent: "Intent") -> dict[str, object]:
    """What is never left out, and a place for each list."""
    level = intent.scene.level
    lists = ("chat", "selection", "otherActors", "hints", "materials", "meshes", "classes")
    return {
        "selectedCount": len(intent.scene.selection),
        "actorCount": len(level) if level.complete else None,
        **{key: [] for key in lists},
        "request": intent.prompt,
    }


def details(intent: "Intent", budget: Budget, aliases: Aliases) -> dict[str, list[object]]:
    scene, turns = intent.scene, list(islice(intent.history, _MAX_TURNS))
    assets, selected = scene.level.assets, {actor.name for actor in scene.selection}
    wanted = _words(intent.prompt)
    recent = {name for turn in turns[:1] for name in (*addressed(turn.actions), *turn.created)}

    def actors(among: Iterable[Actor]) -> Iterator[object]:
        def score(actor: Actor) -> float:
            traits = " ".join([actor.actor_class or "", actor.folder or "", *(actor.tags or ())])
            by_name = max(_overlap(actor.title, wanted), actor.name in intent.prompt)
            return 4 * by_name + _overlap(traits, wanted) + 2 * (actor.name in recent)

        return (_actor(actor, aliases.of(actor)) for actor in _best(among, score))

    def paths(among: Iterable[str]) -> list[str]:
        return _best(among, lambda path: _overlap(asset_name(path), wanted))

    others = (actor for actor in scene.level if actor.name not in selected)
    # Each list takes a share of what the earlier ones leave.
    return {
        "chat": budget.take((_turn(turn, aliases) for turn in turns), 0.25)[::-1],
        "hints": budget.take(_hints(scene.context), 0.2),
        "materials": budget.take(paths(assets.material_paths), 0.15),
        "meshes": budget.take(paths(assets.mesh_paths), 0.15),
        "classes": budget.take(paths(assets.actor_classes), 0.08),
        "selection": budget.take(actors(scene.selection), 0.5 if scene.level.complete else 1),
        "otherActors": budget.take(actors(others), 1),
    }


def _best(items: Iterable[T], score: Callable[[T], float]) -> list[T]:
    return heapq.nlargest(_MAX_RANKED, items, key=score)


def _words(text: str) -> frozenset[str]:
    """Crate_01 and "crates 1" have the same words."""
    return frozenset(word.casefold().lstrip("0").removesuffix("s") for word in _WORD.findall(text))


@lru_cache(maxsize=1024)  # most of a level shares a few classes and folders
def _name_words(name: str) -> frozenset[str]:
    return _words(name)


def _overlap(name: str, wanted: frozenset[str]) -> float:
    """The share of a name's words that the request uses. A number alone counts for nothing."""
    words = _name_words(name[:_MAX_TEXT])
    shared = words & wanted
    return len(shared) / len(words) if any(word.isalpha() for word in shared) else 0


def _numbers(values: Iterable[float] | None) -> list[float] | None:
    if values is None:
        return None
    rounded = (round(value, 2) for value in values)
    return [int(number) if number == int(number) else number for number in rounded]


def _actor(actor: Actor, name: str) -> dict[str, object]:
    facts = {
        "name": name,
        "label": actor.label if actor.label != actor.name else None,
        "class": None if name.startswith(f"{actor.actor_class}") else actor.actor_class,
        "at": _numbers(actor.location),
        "rotation": _numbers(actor.rotation or None),
        "scale": _numbers(actor.scale if actor.scale != ONE else None),
        "tags": (actor.tags or ())[:_MAX_PARTS] or None,
        "folder": actor.folder or None,
        "components": [part.name for part in actor.components or ()][:_MAX_PARTS] or None,
        "intensity": actor.intensity,
        "color": actor.color,
        "density": actor.density,
        "exposureCompensation": actor.exposure_compensation,
    }
    return {key: value for key, value in facts.items() if value is not None}


def _turn(turn: Turn, aliases: Aliases) -> dict[str, object]:
    facts: dict[str, object] = {"request": one_line(turn.prompt, _MAX_TEXT)}
    if turn.actions:
        facts["plan"] = one_line(summary([*map(Step, turn.actions)], turn.before), _MAX_TEXT)
        names = [*turn.created, *addressed(turn.actions)][:_MAX_PARTS]
        facts["actors"] = [*map(aliases.shortened, names)]
        facts["outcome"] = turn.outcome
    elif turn.asked:
        facts["outcome"] = "we asked a question back"
    return facts


def _hints(context: Context) -> Iterator[dict[str, object]]:
    for key, value in context.model_dump(exclude=_NOT_HINTS, exclude_none=True).items():
        for name, hint in value.items() if isinstance(value, dict) else [(key, value)]:
            yield {name: hint[:_MAX_PARTS] if isinstance(hint, tuple) else hint}
