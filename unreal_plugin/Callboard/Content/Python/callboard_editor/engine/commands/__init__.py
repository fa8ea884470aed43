"""The commands, with the same effects as in the server's sandbox.

Each is a function that checks an action against the level and gives the step that carries it
out. All the actions of a batch are checked before the first step runs, but for those that
name an actor which the batch has yet to create.
"""

from __future__ import annotations

from ..level import CannotApply
from ..targets import Targets
from . import bulk, components, lighting, outliner, population, transforms, view
from .base import Command, Params, Step, given

_COMMANDS: dict[str, Command] = {
    "scene.modifyActor": transforms.modify_actor,
    "scene.createActor": population.spawn,
    "scene.deleteActor": population.delete,
    "scene.duplicateActors": population.duplicate,
    "scene.modifyComponent": components.modify_component,
    "scene.setComponentMaterial": components.set_material,
    "scene.setComponentStaticMesh": components.set_mesh,
    "scene.addActorTag": outliner.add_tag,
    "scene.setActorFolder": outliner.set_folder,
    "scene.addActorLabelPrefix": outliner.add_label_prefix,
    "scene.setDirectionalLightIntensity": lighting.set_sun_intensity,
    "scene.setFogDensity": lighting.set_fog_density,
    "scene.setPostProcessExposureCompensation": lighting.set_exposure,
    "scene.spawnActor": population.spawn,
    "scene.renameActor": outliner.rename,
    "scene.removeActorTag": outliner.remove_tag,
    "scene.setLight": lighting.set_light,
    "scene.setActors": bulk.set_actors,
    "scene.spawnActors": bulk.spawn_actors,
    "editor.select": view.select,
    "editor.focus": view.focus,
}
COMMANDS = tuple(_COMMANDS)
DELETE = "scene.deleteActor"


def prepare(command: str, params: Params, targets: Targets) -> Step:
    if command not in _COMMANDS:
        raise CannotApply(f"This plugin cannot run {command}. Run callboard install-plugin again.")
    return _COMMANDS[command](given(params), targets)


def names_in(params: Params) -> list[str]:
    """Every actor that an action names."""
    entries = params.get("actors") or ()
    listed = (entry.get(key) for entry in entries for key in ("name", "parent", "copyOf"))
    return [*(params.get("actorNames") or ()), *filter(None, listed)]
