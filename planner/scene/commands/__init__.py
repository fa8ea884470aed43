"""The commands that an editor can run. To add one, define its class and list it here."""

from planner.scene.commands.base import Command, Irreversible, Risk, Targeted, Tier
from planner.scene.commands.components import ModifyComponent, SetMaterial, SetMesh
from planner.scene.commands.lighting import (
    SetExposure,
    SetFogDensity,
    SetLight,
    SetSunIntensity,
    Setting,
)
from planner.scene.commands.outliner import AddLabelPrefix, AddTag, RemoveTag, Rename, SetFolder
from planner.scene.commands.population import CreateActor, Delete, Duplicate, Restore, SpawnActor
from planner.scene.commands.transforms import ModifyActor

_ALL: tuple[type[Command], ...] = (
    ModifyActor,
    CreateActor,
    Delete,
    Duplicate,
    ModifyComponent,
    SetMaterial,
    SetMesh,
    AddTag,
    SetFolder,
    AddLabelPrefix,
    SetSunIntensity,
    SetFogDensity,
    SetExposure,
    SpawnActor,
    Rename,
    RemoveTag,
    SetLight,
    Restore,
)
COMMANDS: dict[str, type[Command]] = {command.name: command for command in _ALL}


def names_in(*tiers: Tier) -> frozenset[str]:
    return frozenset(name for name, command in COMMANDS.items() if command.tier in tiers)


COMMON = names_in(Tier.COMMON)

__all__ = [
    "COMMANDS",
    "COMMON",
    "AddLabelPrefix",
    "AddTag",
    "Command",
    "CreateActor",
    "Delete",
    "Duplicate",
    "Irreversible",
    "ModifyActor",
    "ModifyComponent",
    "RemoveTag",
    "Rename",
    "Restore",
    "Risk",
    "SetExposure",
    "SetFogDensity",
    "SetFolder",
    "SetLight",
    "SetMaterial",
    "SetMesh",
    "SetSunIntensity",
    "Setting",
    "SpawnActor",
    "Targeted",
    "Tier",
    "names_in",
]
