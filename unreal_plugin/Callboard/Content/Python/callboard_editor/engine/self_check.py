"""Tries every command in the running editor, on actors of its own that it then removes."""

from __future__ import annotations

from typing import Any, NamedTuple

import unreal

from . import commands, level
from .compare import alike
from .description import describe
from .edit import Edit
from .level import CannotApply
from .targets import Targets

_CUBE = "/Engine/BasicShapes/Cube.Cube"
_SPHERE = "/Engine/BasicShapes/Sphere.Sphere"
_MATERIAL = "/Engine/BasicShapes/BasicShapeMaterial.BasicShapeMaterial"
_PART = {"componentName": "StaticMeshComponent0"}
_OFFSET = {"x": 10, "y": 20, "z": 30}
_TURN = {"pitch": 10, "yaw": 20, "roll": 30}
_PROBE = "new:1"
_VALUES = {
    "label": "Set",
    "location": [10, 20, 30],
    "rotation": [10, 20, 30],
    "scale": [1, 2, 3],
    "tags": ["One", "Two"],
}
_LOOK = {"mesh": _SPHERE, "materials": [_MATERIAL]}


class _Trial(NamedTuple):
    command: str
    actor_class: str
    """Of the actor that is spawned for it."""
    params: dict[str, Any]
    wanted: dict[str, Any] | None
    """Values of the actor, or of its first component, afterwards. None if it should be gone."""


def _on_mesh(command: str, params: dict[str, Any], wanted: dict[str, Any] | None) -> _Trial:
    return _Trial(command, "StaticMeshActor", params, wanted)


_TRIALS = (
    _on_mesh("createActor", {"actorClass": "PointLight"}, {"class": "PointLight"}),
    _on_mesh("spawnActor", {"actorClass": "StaticMeshActor", "meshPath": _CUBE}, {"mesh": _CUBE}),
    _on_mesh(
        "modifyActor",
        {"deltaLocation": _OFFSET, "deltaRotation": _TURN, "scale": {"x": 1, "y": 2, "z": 3}},
        {"location": [10, 20, 30], "rotation": [10, 20, 30], "scale": [1, 2, 3]},
    ),
    _on_mesh("duplicateActors", {"offset": _OFFSET}, {"location": [10, 20, 30]}),
    _on_mesh("deleteActor", {}, None),
    _on_mesh("modifyComponent", {**_PART, "visibility": False}, {"visible": False}),
    _on_mesh("setComponentStaticMesh", {**_PART, "meshPath": _SPHERE}, {"mesh": _SPHERE}),
    _on_mesh(
        "setComponentMaterial", {**_PART, "materialPath": _MATERIAL}, {"materials": [_MATERIAL]}
    ),
    _on_mesh("addActorTag", {"tag": "Added"}, {"tags": ["Probe", "Added"]}),
    _on_mesh("removeActorTag", {"tag": "Probe"}, {"tags": []}),
    _on_mesh("renameActor", {"label": "Renamed"}, {"label": "Renamed"}),
    _on_mesh("addActorLabelPrefix", {"prefix": "My"}, {"label": "MyProbe"}),
    _on_mesh(
        "setActors",
        {
            "actors": [
                {
                    "name": _PROBE,
                    **_VALUES,
                    "components": [{"name": _PART["componentName"], **_LOOK}],
                }
            ]
        },
        {**_VALUES, **_LOOK},
    ),
    _on_mesh(
        "spawnActors",
        {
            "actors": [
                {
                    "class": "StaticMeshActor",
                    **_VALUES,
                    "meshPath": _SPHERE,
                    "materialPath": _MATERIAL,
                }
            ]
        },
        {**_VALUES, **_LOOK},
    ),
    _Trial("setLight", "PointLight", {"color": "#FF8000"}, {"color": "#FF8000"}),
    _Trial("setDirectionalLightIntensity", "DirectionalLight", {"intensity": 3}, {"intensity": 3}),
    _Trial("setFogDensity", "ExponentialHeightFog", {"density": 0.3}, {"density": 0.3}),
    _Trial(
        "setPostProcessExposureCompensation",
        "PostProcessVolume",
        {"exposureCompensation": -2},
        {"exposureCompensation": -2},
    ),
)


def self_test() -> list[str]:
    """The lines of a report. Each begins with "ok" or "FAILED", and the last one sums up."""
    if level.is_playing() or not level.map_name():
        return ["FAILED: the self-test needs an open map, outside Play in Editor."]
    before, selected = _snapshot(), level.selection()
    trials = [*_TRIALS, *_folder_trial(before)]
    with unreal.ScopedEditorTransaction("Callboard: self-test") as transaction:
        faults = {f"scene.{trial.command}": _fault(trial) for trial in trials}
        level.select(selected)
        unchanged = _snapshot() == before and level.selection() == selected
        if unchanged:
            transaction.cancel()
    faults["the level and the selection are as they were"] = "" if unchanged else "use Edit > Undo"
    lines = [f"FAILED {what}: {fault}" if fault else f"ok {what}" for what, fault in faults.items()]
    if failed := sum(map(bool, faults.values())):
        return [*lines, f"FAILED: {failed} of {len(faults)} checks did not pass."]
    return [*lines, f"ok: all {len(faults)} checks passed."]


def _snapshot() -> dict[str, dict[str, Any]]:
    return {found["name"]: found for found in map(describe, level.all_actors()) if found}


def _folder_trial(actors: dict[str, dict[str, Any]]) -> list[_Trial]:
    """Only with a folder that the level has: a new one would stay behind in the Outliner."""
    folder = max((actor["folder"] for actor in actors.values()), default="")
    return (
        [_on_mesh("setActorFolder", {"folderPath": folder}, {"folder": folder})] if folder else []
    )


def _fault(trial: _Trial) -> str:
    """What went wrong, if anything did."""
    setup, edit = Edit(), Edit()
    try:
        _try(trial, setup, edit)
    except Exception as error:
        return str(error) or type(error).__name__
    finally:
        edit.roll_back()
        setup.roll_back()
    return ""


def _try(trial: _Trial, setup: Edit, edit: Edit) -> None:
    mesh = _CUBE if trial.actor_class == "StaticMeshActor" else None
    params = {"actorClass": trial.actor_class, "meshPath": mesh, "label": "Probe"}
    _run("spawnActor", params, setup, setup)
    ((_, probe),) = setup.created
    aim = {"actorNames": [_PROBE]}
    _run("addActorTag", {**aim, "tag": "Probe"}, setup, setup)
    before = describe(probe)
    _run(trial.command, {**aim, **trial.params}, setup, edit)
    (subject,) = edit.touched.values()
    after = describe(subject)
    if edit.created and before and after and after["guid"] == before["guid"]:
        raise CannotApply(f"two actors have the GUID {after['guid']}")
    if after is not None and trial.wanted is not None:
        known = {**next(iter(after["components"]), {}), **after}
        after = {key: known.get(key) for key in trial.wanted}
    if not alike(after, trial.wanted):
        raise CannotApply(f"expected {trial.wanted}, but the engine has {after}")
    edit.roll_back()
    if trial.wanted is not None and not alike(describe(probe), before):
        raise CannotApply("the old value could not be restored")


def _run(command: str, params: dict[str, Any], setup: Edit, edit: Edit) -> None:
    commands.prepare(f"scene.{command}", params, Targets(own=setup.created))(edit)
