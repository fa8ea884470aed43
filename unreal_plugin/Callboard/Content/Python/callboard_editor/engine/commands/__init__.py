"""The commands, with the same effects as in the server's sandbox.

Each is a function that checks an action against the level and gives the step that carries it
out. All the actions of a batch are checked before the first step runs.
"""

from __future__ import annotations

from ..level import CannotApply
from ..targets import Targets
from . import components, lighting, outliner, population, transforms
from .base import Command, Params, Step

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
}
COMMANDS = tuple(_COMMANDS)
DELETE = "scene.deleteActor"


def prepare(command: str, params: Params, targets: Targets) -> Step:
    if command not in _COMMANDS:
        raise CannotApply(f"This plugin cannot run {command}. Run callboard install-plugin again.")
    given = {key: value for key, value in params.items() if value is not None}
    return _COMMANDS[command](given, targets)
