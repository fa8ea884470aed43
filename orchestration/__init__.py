"""Agents that settle conflicts and compose tools. These four names need no database."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from orchestration.composer.catalogue.tools import Tool
    from orchestration.composer.in_process import DynamicToolComposer
    from orchestration.conflicts.proposals import DesignProposal
    from orchestration.conflicts.resolver import CreativeConflictResolver

__all__ = ["CreativeConflictResolver", "DesignProposal", "DynamicToolComposer", "Tool"]

_HOMES = {
    "CreativeConflictResolver": "conflicts.resolver",
    "DesignProposal": "conflicts.proposals",
    "DynamicToolComposer": "composer.in_process",
    "Tool": "composer.catalogue.tools",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
