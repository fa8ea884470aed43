"""Completes what is being typed in the composer."""

from itertools import islice

from planner.scene.actors import asset_name
from planner.scene.scene import Scene

_MOST = 8


def complete(text: str, scene: Scene) -> list[str]:
    """Whole texts that go on from this one, with the name of an actor or an asset."""
    head, space, word = text.rpartition(" ")
    if not word:
        return []
    assets = scene.level.assets
    names = (
        *(actor.title for actor in scene.level),
        *map(asset_name, (*assets.mesh_paths, *assets.material_paths)),
    )
    found = (name for name in dict.fromkeys(names) if name.casefold().startswith(word.casefold()))
    return [head + space + name for name in islice(found, _MOST)]
