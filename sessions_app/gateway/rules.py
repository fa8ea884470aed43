"""Whether a tool passes at once, runs unasked, waits for a person or is denied."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from django.core.exceptions import PermissionDenied

from planner.scene.commands.tools import Danger
from sessions_app.gateway.catalogue import Definition
from sessions_app.gateway.models import KnownTool, ToolRule

Verdict = ToolRule.Verdict

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SCRIPTING = {"script", "python", "code", "command", "shell"}
_RUNNING = {"execute", "run"}
_DELETING = {"delete", "remove", "destroy", "clear", "purge", "erase", "drop"}
# Their names do not say so: one overwrites any file, and one can destroy its sources.
_DESTRUCTIVE = {"write_file", "merge_actors"}


@dataclass(frozen=True)
class Ruling:
    verdict: str | None
    """From an admin's rule or a changed definition. None leaves it to the gate."""
    is_read: bool
    danger: Danger
    redefined: bool

    @property
    def passes(self) -> bool:
        return self.is_read and self.verdict != Verdict.HOLD


def check(name: str) -> list[ToolRule]:
    """The rules that match a tool. Raises PermissionDenied if one denies it."""
    rules = [rule for rule in ToolRule.objects.all() if rule.matches(name)]
    if denial := next((rule for rule in rules if rule.verdict == Verdict.DENY), None):
        raise PermissionDenied(f"An admin's rule, {denial}, denies {name}. Nothing was sent.")
    return rules


def judge(tool: Definition) -> Ruling:
    rules = check(tool.name)
    known, _ = KnownTool.objects.get_or_create(name=tool.name, defaults={"digest": tool.digest})
    redefined, is_read = known.digest != tool.digest, tool.name in reads()
    danger = "unknown" if is_read else danger_of(tool.tool)
    verdict = None
    if redefined or any(rule.verdict == Verdict.HOLD for rule in rules):
        verdict = Verdict.HOLD
    elif any(danger == "unknown" or rule.is_exact for rule in rules):
        verdict = Verdict.ALLOW
    return Ruling(verdict, is_read, danger, redefined)


def remember(tools: Iterable[Definition]) -> None:
    """A definition that a client has been shown is the one that later ones are held against."""
    rows = [KnownTool(name=tool.name, digest=tool.digest) for tool in tools]
    KnownTool.objects.bulk_create(rows, ignore_conflicts=True)


def accept(tool: Definition) -> None:
    KnownTool.objects.filter(name=tool.name).update(digest=tool.digest)


def danger_of(tool: str) -> Danger:
    words = {word.lower() for word in _WORD.findall(tool)}
    if words & {"eval", "exec"} or (words & _RUNNING and words & _SCRIPTING):
        return "script"
    return "deletion" if words & _DELETING or tool in _DESTRUCTIVE else "unknown"


@cache
def reads() -> frozenset[str]:
    listed = tomllib.loads(files(__package__).joinpath("reads.toml").read_text("utf-8"))
    return frozenset(f"{name}.{tool}" for name, tools in listed.items() for tool in tools.split())
