"""Tags, folders and labels. Like the engine, they match in any case."""

from __future__ import annotations

import unreal

from .. import level, values
from ..edit import Edit
from ..targets import Targets
from .base import Params, Step, for_each


def add_tag(params: Params, targets: Targets) -> Step:
    tag = params["tag"]

    def change(edit: Edit, actor: unreal.Actor) -> None:
        if not any(_matches(own, tag) for own in actor.tags):
            edit.set(actor, values.TAGS, [*actor.tags, unreal.Name(tag)])

    return for_each(targets.of(params), change)


def remove_tag(params: Params, targets: Targets) -> Step:
    tag = params["tag"]

    def change(edit: Edit, actor: unreal.Actor) -> None:
        if any(_matches(own, tag) for own in actor.tags):
            edit.set(actor, values.TAGS, [own for own in actor.tags if not _matches(own, tag)])

    return for_each(targets.of(params), change)


def set_folder(params: Params, targets: Targets) -> Step:
    folder = unreal.Name(params["folderPath"] or "None")
    return for_each(targets.of(params), lambda edit, actor: edit.set(actor, values.FOLDER, folder))


def rename(params: Params, targets: Targets) -> Step:
    label = params["label"]
    return for_each(targets.of(params), lambda edit, actor: edit.set(actor, values.LABEL, label))


def add_label_prefix(params: Params, targets: Targets) -> Step:
    prefix = params["prefix"]

    def change(edit: Edit, actor: unreal.Actor) -> None:
        label = level.label_of(actor)
        if not label.casefold().startswith(prefix.casefold()):
            edit.set(actor, values.LABEL, prefix + label)

    return for_each(targets.of(params), change)


def _matches(own: unreal.Name, tag: str) -> bool:
    return str(own).strip().casefold() == tag.casefold()
