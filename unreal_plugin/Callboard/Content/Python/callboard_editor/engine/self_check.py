"""Tries every command in the running editor, on actors of its own that it then removes."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import unreal

from . import attachment, blueprints, commands, level, properties, survey, viewport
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
_FAR = (12_345.0, 23_456.0, 345_678.0)  # clear of whatever the level holds
_LOOK = {"mesh": _SPHERE, "materials": [_MATERIAL]}


_Check = Callable[[Edit, Edit], None]
"""Takes an edit for its own actors and one for the trial. It raises if something is wrong."""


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
    """The lines of a report. Each begins with "ok", "note" or "FAILED". The last sums up."""
    if level.is_playing() or not level.map_name():
        return ["FAILED: the self-test needs an open map, outside Play in Editor."]
    if level.is_mid_edit():
        return ["FAILED: the self-test cannot run in the middle of another edit."]
    before, selected = _snapshot(), level.selection()
    checks: dict[str, _Check] = {
        **{f"scene.{t.command}": partial(_try, t) for t in (*_TRIALS, *_folder_trial(before))},
        **{f"property {row.name}": partial(_property, row) for row in properties.ROWS.values()},
        **_CHECKS,
    }
    with unreal.ScopedEditorTransaction("Callboard: self-test") as transaction:
        faults = {what: _fault(check) for what, check in checks.items()}
        level.select(selected)
        unchanged = _snapshot() == before and level.selection() == selected
        if unchanged:
            transaction.cancel()
    faults["the level and the selection are as they were"] = "" if unchanged else "use Edit > Undo"
    lines = [f"FAILED {what}: {fault}" if fault else f"ok {what}" for what, fault in faults.items()]
    lines += _findings(before)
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


def _fault(check: _Check) -> str:
    """What went wrong, if anything did."""
    setup, edit = Edit(), Edit()
    try:
        check(setup, edit)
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
    name = command if "." in command else f"scene.{command}"
    commands.prepare(name, params, Targets(own=setup.created))(edit)
    while edit.doomed:
        edit.destroy(edit.doomed.pop())


def _spawn(setup: Edit, *entries: dict[str, Any]) -> list[unreal.Actor]:
    cube = {"class": "StaticMeshActor", "meshPath": _CUBE}
    actors = [entry if "class" in entry else {**cube, **entry} for entry in entries]
    _run("spawnActors", {"actors": actors}, setup, setup)
    return [actor for _, actor in setup.created]


def _expect(found: object, wanted: object) -> None:
    if not alike(found, wanted, key="location"):
        raise CannotApply(f"expected {wanted}, but the engine has {found}")


def _values(actor: unreal.Actor, *keys: str) -> list[Any]:
    return [(describe(actor) or {}).get(key) for key in keys]


def _property(row: properties.Row, setup: Edit, edit: Edit) -> None:
    (probe,) = _spawn(setup, {} if row.example == "StaticMeshActor" else {"class": row.example})
    (before,) = _values(probe, "properties")
    old = before[row.name]
    new: object
    if row.choices:
        new = next(choice for choice in row.choices if choice != old)
    else:
        new = not old if isinstance(old, bool) else old - 1
    _run("setActors", {"actors": [{"name": _PROBE, "properties": {row.name: new}}]}, setup, edit)
    _expect(_values(probe, "properties"), [{**before, row.name: new}])
    edit.roll_back()
    _expect(_values(probe, "properties"), [before])


def _family(setup: Edit) -> list[unreal.Actor]:
    return _spawn(setup, {"scale": [2, 2, 2]}, {"location": [100, 0, 0], "parent": _PROBE})


def _attaching(setup: Edit, edit: Edit) -> None:
    parent, child = _family(setup)
    _expect(_values(child, "location", "parent"), [[100, 0, 0], level.name_of(parent)])
    _run("setActors", {"actors": [{"name": _PROBE, "rotation": [0, 90, 0]}]}, setup, edit)
    _expect(_values(child, "location"), [[0, 100, 0]])
    _run("setActors", {"actors": [{"name": "new:2", "parent": ""}]}, setup, edit)
    _expect(_values(child, "location", "scale", "parent"), [[0, 100, 0], [1, 1, 1], None])


def _orphaning(setup: Edit, edit: Edit) -> None:
    _, child = _family(setup)
    _run("deleteActor", {"actorNames": [_PROBE]}, setup, Edit())
    _expect(_values(child, "location", "parent"), [[100, 0, 0], None])


def _copying(setup: Edit, edit: Edit) -> None:
    parent, child = _family(setup)
    entry = {"class": "StaticMeshActor", "copyOf": "new:2", "location": [0, 50, 0]}
    _run("spawnActors", {"actors": [entry]}, setup, edit)
    ((_, twin),) = edit.created
    _expect(_values(twin, "location", "components"), [[0, 50, 0], *_values(child, "components")])
    _expect(attachment.parent_of(twin) == parent, True)


def _selecting(setup: Edit, edit: Edit) -> None:
    probe, _ = _family(setup)
    _run("editor.select", {"actorNames": [_PROBE]}, setup, edit)
    level.select(edit.selection or [])
    _expect(level.selection(), [level.name_of(probe)])


def _focusing(setup: Edit, edit: Edit) -> None:
    _spawn(setup, {"location": _FAR})
    before = viewport.camera()
    try:
        _run("editor.focus", {"actorNames": [_PROBE]}, setup, edit)
        at, _ = viewport.camera()
    finally:
        viewport.put_camera(*before)
    if math.dist((at.x, at.y, at.z), _FAR) > 1000:
        raise CannotApply(f"the camera is at {at.x:.0f}, {at.y:.0f}, {at.z:.0f}, not near {_FAR}")


def _sizing(setup: Edit, edit: Edit) -> None:
    measured = survey.Survey()
    measured.size(_CUBE)
    _expect(measured.news()["meshBounds"], {_CUBE: {"min": [-50] * 3, "max": [50] * 3}})


def _tracing(setup: Edit, edit: Edit) -> None:
    (probe,) = _spawn(setup, {"location": _FAR})
    x, y, z = _FAR
    height, actor = survey.hit_below(unreal.Vector(x, y, z + 500), z - 500) or (None, None)
    _expect([height, actor == probe], [z + 50, True])


_CHECKS: dict[str, _Check] = {
    "attaching, carrying and detaching": _attaching,
    "deleting a parent": _orphaning,
    "copying a child": _copying,
    "editor.select": _selecting,
    "editor.focus": _focusing,
    "the size of a mesh": _sizing,
    "a line trace": _tracing,
}


def _findings(actors: dict[str, dict[str, Any]]) -> list[str]:
    """What can be tried only on the level's own actors, and only a person can judge."""
    known = {a.get_class().get_name(): blueprints.of(a) for a in level.all_actors()}
    variables = [len(blueprint.variables) for blueprint in known.values() if blueprint]
    ground = survey.Survey()
    ground.find_landscapes()
    landscapes = ground.news()["ground"]
    list(ground.measure(landscapes[:1], 5))
    heights = [z for a in ground.news().get("ground", ()) for r in a.get("heights", ()) for z in r]
    hits = f", and {sum(z is not None for z in heights)} of {len(heights)} traces hit the first"
    return [
        f"note: {len(actors):,} actors",
        f"note: {len(variables)} Blueprint classes, with {sum(variables)} editable variables",
        f"note: {len(landscapes)} pieces of landscape{hits if landscapes else ''}",
    ]
