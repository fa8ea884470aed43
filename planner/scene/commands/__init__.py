"""Every command. To add one, define its class and list it here."""

from planner.scene.commands import (
    beside,
    blockout,
    editor,
    generate,
    layouts,
    scatter,
    settings,
    size,
    structure,
    surface,
    tidying,
)
from planner.scene.commands.base import Command, Effects, Irreversible, Risk, Targeted, Tier
from planner.scene.commands.bulk import SetActors, SpawnActors
from planner.scene.commands.components import ModifyComponent, SetMaterial, SetMesh
from planner.scene.commands.internal import Adjust, CopyTo, Revert, SpawnRow
from planner.scene.commands.lighting import (
    SetExposure,
    SetFogDensity,
    SetLight,
    SetSunIntensity,
    Setting,
)
from planner.scene.commands.outliner import AddLabelPrefix, AddTag, RemoveTag, Rename, SetFolder
from planner.scene.commands.population import CreateActor, Delete, Duplicate, Restore, SpawnActor
from planner.scene.commands.tools import ToolCall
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
    SetActors,
    SpawnActors,
    editor.Select,
    editor.Focus,
    Restore,
)
COMMANDS: dict[str, type[Command]] = {command.name: command for command in _ALL}
_BY_SHAPE: tuple[type[Command], ...] = (
    *(surface.Drop, surface.Lift, surface.Stand, surface.PutOn, surface.Hang, surface.Pile),
    *(beside.Beside, beside.Push, beside.Flush, beside.Between, beside.SpaceByGaps),
    *(beside.NudgeClear, size.SetSize, size.MatchSize, scatter.Scatter, scatter.Randomise),
    *(generate.Add, generate.AddForEach, generate.AddRow, generate.AddGrid, generate.AddRing),
    *(generate.AddPanels, generate.Extend, generate.Mirror),
    *(blockout.Wall, blockout.Room, blockout.Corridor, blockout.Stairs, blockout.Ramp),
    *(blockout.Platform, structure.Attach, structure.Detach, structure.TurnGroup),
    *(structure.ScaleGroup, settings.SetProperty, settings.SetLook, tidying.RenameNumbered),
    *(tidying.ReplaceInLabels, tidying.ReplaceMesh, tidying.ReplaceMaterial, tidying.Fix),
)
LAYOUTS: dict[str, type[Command]] = {c.name: c for c in (*layouts.BY_PIVOT, *_BY_SHAPE)}
INTERNAL: dict[str, type[Command]] = {
    c.name: c for c in (Revert, Adjust, CopyTo, SpawnRow, ToolCall)
}


def names_in(*tiers: Tier) -> frozenset[str]:
    return frozenset(name for name, command in COMMANDS.items() if command.tier in tiers)


COMMON = names_in(Tier.COMMON)

__all__ = [
    "COMMANDS",
    "COMMON",
    "INTERNAL",
    "LAYOUTS",
    "AddLabelPrefix",
    "AddTag",
    "Command",
    "CreateActor",
    "Delete",
    "Duplicate",
    "Effects",
    "Irreversible",
    "ModifyActor",
    "ModifyComponent",
    "RemoveTag",
    "Rename",
    "Restore",
    "Revert",
    "Risk",
    "SetActors",
    "SetExposure",
    "SetFogDensity",
    "SetFolder",
    "SetLight",
    "SetMaterial",
    "SetMesh",
    "SetSunIntensity",
    "Setting",
    "SpawnActor",
    "SpawnActors",
    "Targeted",
    "Tier",
    "ToolCall",
    "names_in",
]
