"""Unreal's tools that mean one of our own commands, and the calls that make one of our changes."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import NamedTuple

import pydantic

from planner.scene.actors import Actor
from planner.scene.changes import Change
from planner.scene.commands import (
    AddTag,
    Command,
    Delete,
    RemoveTag,
    Rename,
    SetActors,
    SetFolder,
    SpawnActor,
)
from planner.scene.level import CannotApply, Level
from sessions_app.gateway.levels import ACTOR, SCENE, OpenLevel, Unreadable, last_name
from sessions_app.gateway.upstream import Json

SET_FOLDER = f"{SCENE}.set_actor_folder"
_SET_TRANSFORM = f"{ACTOR}.set_actor_transform"
_SET_LABEL = f"{ACTOR}.set_label"
_ADD_TAG, _REMOVE_TAG = f"{ACTOR}.add_tag", f"{ACTOR}.remove_tag"
_REMOVE = f"{SCENE}.remove_from_scene"
_FROM_ASSET, _FROM_CLASS = f"{SCENE}.add_to_scene_from_asset", f"{SCENE}.add_to_scene_from_class"

# Their other arguments have the names of our parameters.
_ON_AN_ACTOR: dict[str, type[Command]] = {
    _SET_LABEL: Rename,
    _ADD_TAG: AddTag,
    _REMOVE_TAG: RemoveTag,
    SET_FOLDER: SetFolder,
    _REMOVE: Delete,
}
OUR_OWN = frozenset({*_ON_AN_ACTOR, _SET_TRANSFORM, _FROM_ASSET, _FROM_CLASS})

_PLACE = ("location", "rotation", "scale")
_PLAIN = {"worldspace": True, "snap_to_ground": False}


class Call(NamedTuple):
    name: str
    arguments: Json


def command_for(call: Call, opened: OpenLevel, level: Level) -> Command | None:
    """None unless the call means exactly that command. A parent or a snap, say, does not."""
    if call.name not in OUR_OWN:
        return None
    given = {k: v for k, v in call.arguments.items() if v is not None and v is not _PLAIN.get(k)}
    try:
        if call.name in (_FROM_ASSET, _FROM_CLASS):
            return _spawn(given, opened, level)
        if not (actor := level.get(opened.name_of(given.pop("actor")))):
            return None
        if call.name in _ON_AN_ACTOR:
            return _ON_AN_ACTOR[call.name].model_validate(given | {"actor_names": [actor.name]})
        if actor.parent and not call.arguments.get("worldspace"):
            return None
        values = _place(given.pop("xform")) | {"name": actor.name}
        return None if given else SetActors.model_validate({"actors": [values]})
    except (Unreadable, KeyError, pydantic.ValidationError):
        return None


def _spawn(given: Json, opened: OpenLevel, level: Level) -> Command:
    values = _place(given.pop("xform")) | {"label": given.pop("name")}
    if isinstance(path := given.pop("asset_path", None), str):
        if not (level.assets.find(path, "mesh") or opened.is_mesh(path)):
            raise Unreadable
        values |= {"actor_class": "StaticMeshActor", "mesh_path": path}
    elif isinstance(kind := given.pop("actor_type"), dict) and isinstance(kind["refPath"], str):
        is_basic = kind["refPath"].startswith("/Script/Engine.")
        values["actor_class"] = last_name(kind["refPath"]) if is_basic else kind["refPath"]
    if given:
        raise Unreadable
    return SpawnActor.model_validate(values)


def _place(xform: object) -> Json:
    if not isinstance(xform, dict) or xform.keys() - set(_PLACE):
        raise Unreadable
    return dict(xform)


def completed(call: Call, changes: list[Change], opened: OpenLevel) -> Call:
    """With a whole transform, as previewed: a part that is left out may be reset."""
    target = call.arguments.get("actor")  # its children move too, and a new actor has no name yet
    own = (c.after for c in changes if not c.before or opened.ref(c.actor.name) == target)
    after = next(own, None)
    if "xform" not in call.arguments or after is None:
        return call
    return Call(call.name, call.arguments | {"xform": _xform(after)})


def calls_for(change: Change, opened: OpenLevel) -> Iterator[Call]:
    """For an edit that did not begin as a call, such as an undo. Raises CannotApply."""
    before, after, actor = change.before, change.after, {"actor": opened.ref(change.actor.name)}
    if after is None:
        yield Call(_REMOVE, actor)
        return
    fields = {key.field for key in change.changed()}
    if before is None or fields - {*_PLACE, "label", "tags", "folder"}:
        raise CannotApply("Without Callboard's plugin, that edit needs call_tool.")
    if fields.intersection(_PLACE):
        yield Call(_SET_TRANSFORM, actor | {"xform": _xform(after), "worldspace": True})
    if "label" in fields:
        yield Call(_SET_LABEL, actor | {"label": after.title})
    if "folder" in fields:
        yield Call(SET_FOLDER, actor | {"folder_path": after.folder or ""})
    old, new = before.tags or (), after.tags or ()
    yield from (Call(_REMOVE_TAG, actor | {"tag": tag}) for tag in old if tag not in new)
    yield from (Call(_ADD_TAG, actor | {"tag": tag}) for tag in new if tag not in old)


def _xform(actor: Actor) -> Json:
    parts = ((name, getattr(actor, name)) for name in _PLACE)
    return {name: asdict(part) for name, part in parts if part is not None}
